/** Adds properties as built-ins have them: writable and not enumerable. */
export function defineHidden(target: object, values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values))
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

/** Adds a global whose value is made when it is first read. A script may assign to it before that. */
export function defineLazyGlobal(name: string, load: () => unknown): void {
  const set = (value: unknown) => defineHidden(globalThis, { [name]: value });
  const get = () => {
    const value = load();
    set(value);
    return value;
  };
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}
