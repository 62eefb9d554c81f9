// The globals that PDF.js needs and a guest lacks. They exist only inside its bundle.
export { ReadableStream } from "web-streams-polyfill";

/** A guest cannot transfer a buffer, and a copy serves as well. */
export const structuredClone = <Value>(value: Value): Value => globalThis.structuredClone(value);
