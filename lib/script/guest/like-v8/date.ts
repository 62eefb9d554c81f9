import { defineHidden } from "../web/define";
import { parseDate } from "./date-text";

const { exec } = RegExp.prototype;
/** The usual text, which QuickJS reads as V8 does, and several times faster than `parseDate`. */
const STRICT =
  /^[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?(?:Z|[+-][01]\d:[0-5]\d)?)?$/;

/** Dates are read from text, and written as text, as V8 does it. */
export function mendDate(): void {
  const Native = Date;
  const { prototype, now, UTC, parse: parseStrict } = Native;
  const parse = (text: unknown) => (exec.call(STRICT, `${text}`) ? parseStrict(`${text}`) : parseDate(`${text}`));

  function Mended(...args: unknown[]): unknown {
    if (!new.target) return new Native(now()).toString();
    if (args.length === 0) args[0] = now();
    else if (args.length === 1) {
      const [given] = args;
      const isObject = typeof given === "object" && given !== null && !(given instanceof Native);
      const value = isObject ? toPrimitive(given) : given;
      args[0] = typeof value === "string" ? parse(value) : value;
    }
    return Reflect.construct(Native, args, new.target);
  }
  Object.defineProperties(Mended, { name: { value: "Date" }, length: { value: 7 }, prototype: { value: prototype } });
  defineHidden(Mended, { now, UTC, parse });
  defineHidden(prototype, { constructor: Mended });
  defineHidden(globalThis, { Date: Mended });

  for (const method of ["toString", "toTimeString"] as const) {
    const write = prototype[method];
    defineHidden(prototype, {
      [method](this: Date) {
        const text = write.call(this);
        return text === "Invalid Date" ? text : `${text} (Coordinated Universal Time)`;
      },
    });
  }
}

function toPrimitive(value: { [Symbol.toPrimitive]?(hint: string): unknown }): unknown {
  const own = value[Symbol.toPrimitive]?.("default") ?? value.valueOf?.();
  return typeof own === "object" ? String(value) : own;
}
