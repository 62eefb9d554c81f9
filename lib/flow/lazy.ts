/** Computes on the first call, and gives the same value after that. */
export function lazy<Value>(compute: () => Value): () => Value {
  let held: { value: Value } | undefined;
  return () => (held ??= { value: compute() }).value;
}

/** Remembers a result for as long as its argument lives. Documents are never changed in place, so it stays true. */
export function cached<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const held = new WeakMap<Key, Value>();
  return (key) => {
    if (!held.has(key)) held.set(key, compute(key));
    return held.get(key) as Value;
  };
}

/** An object each of whose fields is computed when it is first read. */
export function lazyFields<Value>(fields: Record<string, () => Value>): Record<string, Value> {
  const object = {};
  for (const name in fields)
    Object.defineProperty(object, name, { enumerable: true, get: lazy(fields[name] as () => Value) });
  return object;
}
