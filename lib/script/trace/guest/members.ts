// Reads values without running anything of the script's: no getter, no iterator of its own, no trap of a proxy.
const { getOwnPropertyDescriptor, keys } = Object;
const { entries: mapEntries } = Map.prototype;
const { values: setValues } = Set.prototype;

const targets = new WeakMap<object, object>();

/** A proxy cannot be told from its target, so each is noted as it is made. */
export function watchProxies(): void {
  const { revocable } = Proxy;
  const note = <T extends object>(proxy: T, target: object) => (targets.set(proxy, target), proxy);
  Proxy.revocable = (target, handler) => {
    const made = revocable(target, handler);
    note(made.proxy, target);
    return made;
  };
  globalThis.Proxy = new Proxy(Proxy, {
    construct: (Real, [target, handler]: [object, object]) => note(new Real(target, handler), target),
  });
}

export const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

export function unwrap(value: unknown): unknown {
  const target = targets.get(value as object);
  return target ? unwrap(target) : value;
}

/** Stands for what a getter would give. */
export const GETTER = Symbol("getter");
export const ABSENT = Symbol("absent");

export function own(holder: object, key: string | number): unknown {
  const field = getOwnPropertyDescriptor(holder, key);
  return !field ? ABSENT : "value" in field ? field.value : GETTER;
}

export const isList = (value: object): boolean => Array.isArray(value) || value instanceof Set;

export function sizeOf(value: object): number {
  if (Array.isArray(value)) return value.length;
  return value instanceof Map || value instanceof Set ? value.size : keys(value).length;
}

/** Calls `visit` with each key and member, until it returns false. */
export function eachMember(holder: object, visit: (key: string | number, member: unknown) => boolean): void {
  let index = 0;
  if (Array.isArray(holder)) {
    while (index < holder.length && visit(index, own(holder, index))) index++;
  } else if (holder instanceof Set) {
    for (const item of setValues.call(holder)) if (!visit(index++, item)) return;
  } else if (holder instanceof Map) {
    for (const [key, item] of mapEntries.call(holder)) {
      const isPlain = !isObject(key) && typeof key !== "function";
      if (!visit(isPlain ? String(key) : `[key ${index}]`, item)) return;
      index++;
    }
  } else if (!ArrayBuffer.isView(holder)) {
    for (const key of keys(holder)) if (!visit(key, own(holder, key))) return;
  }
}

export function memberOf(value: unknown, key: string | number): unknown {
  const holder = unwrap(value);
  if (typeof holder === "string") return own(Object(holder), key);
  if (!isObject(holder)) return ABSENT;
  if (!(holder instanceof Map || holder instanceof Set)) return own(holder, key);
  let found: unknown = ABSENT;
  eachMember(holder, (other, member) => `${other}` !== `${key}` || ((found = member), false));
  return found;
}

/** How many objects a search visits. */
const MAX_VISITED = 200_000;

export interface Link {
  holder?: Link;
  key: string | number;
}

/** The objects within a value, each with the shortest way to it. */
export function objectsIn(root: unknown): Map<unknown, Link | undefined> {
  const found = new Map<unknown, Link | undefined>();
  if (isObject(root)) found.set(unwrap(root), undefined);
  for (const [object, holder] of found)
    eachMember(object as object, (key, member) => {
      if (typeof member !== "object" || member === null) return true;
      const inner = unwrap(member);
      if (!found.has(inner)) found.set(inner, { holder, key });
      return found.size < MAX_VISITED;
    });
  return found;
}
