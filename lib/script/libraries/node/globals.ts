// The globals of Node.js that jsonwebtoken uses. They exist only inside its bundle.
export { Buffer } from "buffer";

export const process = { nextTick: (callback: () => void) => queueMicrotask(callback) };
