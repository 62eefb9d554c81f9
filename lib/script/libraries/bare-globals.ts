// Stands in for the global object inside a polyfill's bundle. A polyfill looks there for a native version of itself,
// which would set off the lazy global that is loading it; and what it keeps there stays out of the script's sight.
const real: object = Function("return this")();
const bare: Record<string, unknown> = {};
for (const name of Object.getOwnPropertyNames(real)) bare[name] = Object.getOwnPropertyDescriptor(real, name)?.value;

export { bare as globalThis, bare as window };
