/** A node cannot be converted without changing what it does. The message says why, as a sentence. */
export class Unsupported extends Error {}

export function unsupported(reason: string): never {
  throw new Unsupported(reason);
}
