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

const SOURCE = Symbol("source");

/**
 * Gives a function that adds these fields to an object, each computed from `source` when it is first read. The objects
 * share their getters: V8 keeps one that is made anew in its old space, and with it all that it can reach.
 */
export function sharedLazyFields<Source, Fields extends object>(fields: {
  [Name in keyof Fields]: (source: Source) => Fields[Name];
}) {
  const descriptors = Object.entries<(source: Source) => unknown>(fields).map(([name, compute], at) => ({
    name,
    enumerable: true,
    get(this: { [SOURCE]: { source: Source; known: unknown[] } }) {
      const { source, known } = this[SOURCE];
      return at in known ? known[at] : (known[at] = compute(source));
    },
  }));
  return <Target extends object>(target: Target, source: Source) => {
    Object.defineProperty(target, SOURCE, { value: { source, known: [] } });
    for (const descriptor of descriptors) Object.defineProperty(target, descriptor.name, descriptor);
    return target as Target & Fields;
  };
}
