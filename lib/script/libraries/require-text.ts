/** A helper given anything but text says so, rather than working on "undefined" or "[object Object]". */
export function requireText(helper: string, value: unknown): string {
  if (typeof value === "string" || typeof value === "number") return `${value}`;
  throw new TypeError(`${helper} takes text, but was given ${value === null ? "null" : typeof value}`);
}
