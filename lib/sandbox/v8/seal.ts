// A script runs in a realm of its own, and should never see the worker's. These close the ways by which it could.
import module from "node:module";

interface ModuleHooks {
  registerHooks(hooks: { resolve(specifier: string): never }): void;
}

/** Call it once the worker has loaded all that it needs. */
export function sealWorker(): void {
  // An `import()` with no script around it, as in `promise.then(eval)`, goes to the worker's own module loader.
  (module as unknown as ModuleHooks).registerHooks({
    resolve(specifier) {
      throw new Error(`Library "${specifier}" is not allowed.`);
    },
  });
  // That refusal is an error of this realm, and through its constructor a script could compile code here.
  for (const kind of [function () {}, async function () {}, function* () {}, async function* () {}])
    Object.defineProperty(Object.getPrototypeOf(kind), "constructor", {
      value: undefined,
      writable: false,
      configurable: false,
    });
  // Nor may it plant a setter or a hook in the objects that it can reach from that error.
  for (const type of [Object, Function, Array, Error, TypeError, RangeError]) {
    Object.preventExtensions(type.prototype);
    Object.freeze(type);
  }
}
