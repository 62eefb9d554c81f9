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

/** The objects within a value. */
export function objectsIn(root: unknown): Set<unknown> {
  const found = new Set(isObject(root) ? [unwrap(root)] : []);
  for (const object of found)
    eachMember(object as object, (_key, member) => !isObject(member) || found.add(unwrap(member)).size < MAX_VISITED);
  return found;
}

export interface Link {
  holder?: Link;
  key: string | number;
}

/** The way to each object of a script's input. That is still plain JSON, so it can be read directly, which is far quicker. */
export function placesIn(names: object): Map<unknown, Link | undefined> {
  const places = new Map<unknown, Link | undefined>([[names, undefined]]);
  places.forEach((holder, object) => {
    if (Array.isArray(object)) {
      for (let key = 0; key < object.length && places.size < MAX_VISITED; key++)
        if (typeof object[key] === "object" && object[key] !== null) places.set(object[key], { holder, key });
      return;
    }
    const fields = object as Record<string, unknown>;
    for (const key in fields)
      if (typeof fields[key] === "object" && fields[key] !== null && places.size < MAX_VISITED)
        places.set(fields[key], { holder, key });
  });
  return places;
}
