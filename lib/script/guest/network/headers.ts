import { Headers as Polyfill } from "headers-polyfill";

/** The polyfill silently leaves out a header that it does not like, such as a number or a value with a space at its end. */
function checked(name: string, value: unknown): [string, string] {
  const text = String(value).trim();
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`"${name}" is not a valid header name`);
  if (/[\0\r\n]/.test(text)) throw new TypeError(`The value of the header "${name}" must be one line of text`);
  return [name, text];
}

export class Headers extends Polyfill {
  constructor(init?: object | null) {
    super();
    const pairs = init && Symbol.iterator in init ? (init as Iterable<[string, unknown]>) : Object.entries(init ?? {});
    for (const [name, value] of pairs) if (value != null) this.append(name, value);
  }

  override append(name: string, value: unknown): void {
    super.append(...checked(name, value));
  }

  override set(name: string, value: unknown): void {
    super.set(...checked(name, value));
  }
}
