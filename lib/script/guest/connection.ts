export type FetchThrough = (connection: string, target: never, options?: never) => Promise<unknown>;

/** It has the calls of every type. The server refuses one that is not of this connection's type, or not granted. */
export function connectionOf(fetchThrough: FetchThrough, name: unknown) {
  if (typeof name !== "string" || !name) throw new TypeError("connection takes a connection's name, as text.");
  return {
    name,
    fetch: (target: unknown = "", options?: never) => fetchThrough(name, target as never, options),
  };
}
