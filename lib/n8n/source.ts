// Writes JavaScript for a person to read. An export's text enters it only as a literal, or as the code that it is.

/** A piece of JavaScript, as against a value. */
export class Code {
  constructor(readonly text: string) {}
  toString(): string {
    return this.text;
  }
}

export const code = (text: string): Code => new Code(text);

const WIDTH = 80;
const isName = (name: string) => /^[\p{L}_$][\p{L}\d_$]*$/u.test(name) && name !== "__proto__";

/** A name that an expression gives is a computed key. */
export const keyOf = (name: unknown): string =>
  name instanceof Code || name === "__proto__"
    ? `[${js(name)}]`
    : isName(String(name))
      ? String(name)
      : js(String(name));

/** An object whose names may be expressions. */
export class Entries {
  constructor(readonly list: [name: unknown, value: unknown][]) {}
}

/** A value as source. A field that is `undefined` is left out. */
export function js(value: unknown, indent = ""): string {
  if (value instanceof Code || typeof value === "bigint" || value === undefined) return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const parts = isList
    ? value.map((one) => js(one, inner))
    : (value instanceof Entries ? value.list : Object.entries(value))
        .filter(([, field]) => field !== undefined)
        .map(([name, field]) => `${keyOf(name)}: ${js(field, inner)}`);
  const [open, close] = isList ? "[]" : "{}";
  const line = parts.join(", ");
  if (line.length + indent.length < WIDTH - 20 && !line.includes("\n"))
    return isList || !line ? `${open}${line}${close}` : `{ ${line} }`;
  return `${open}\n${parts.map((part) => `${inner}${part},\n`).join("")}${indent}${close}`;
}

/** A call, without the options at its end if none is set. */
export function call(name: string, ...args: unknown[]): Code {
  const written = args.map((one) => js(one));
  const isEmpty = written.length > 1 && written.at(-1) === "{}" && !(args.at(-1) instanceof Entries);
  return code(`${name}(${(isEmpty ? written.slice(0, -1) : written).join(", ")})`);
}

export const comment = (text: string): string =>
  text
    .trim()
    .split(/\r\n?|[\n\u2028\u2029]/)
    .map((line) => `// ${line}`.trimEnd())
    .join("\n");

export const ITEM = code("item");
export const ITEMS = code("$input.all()");
