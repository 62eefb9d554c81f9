// `require` and `import`, as they would work for a file in the working folder.
import { createRequire, isBuiltin, Module } from "node:module";
import { dirname, resolve } from "node:path";
import { lazy } from "@/lib/flow/lazy";
import { withReason } from "@/lib/script/errors/thrown";
import { requireLate, routeHttpModules } from "./tunnel";

const NOT_FOUND = /^Cannot find (?:module|package) '([^./][^']*)'/;

/** Keeps the error's `code`, which scripts test to see whether a package is there. */
function explainMissing(error: unknown): unknown {
  const name = error instanceof Error && NOT_FOUND.exec(error.message)?.[1];
  if (!name) return error;
  const message = `Cannot find the package '${name}'. Add it to the dependencies in the step's Package.json.`;
  const frames = error.stack?.slice(error.stack.indexOf("\n    at ")) ?? "";
  return withReason("library", Object.assign(error, { message, stack: `Error: ${message}${frames}` }));
}

/** Node.js finds only some of the names that a CommonJS module exports. Scripts from other runtimes expect them all. */
function withAllNames(namespace: { default?: unknown }): object {
  const exported = Object(namespace.default) as object;
  return new Proxy(namespace, {
    has: (own, name) => name in own || Object.hasOwn(exported, name),
    get: (own, name) =>
      name in own || name === "then" || !Object.hasOwn(exported, name)
        ? Reflect.get(own, name)
        : Reflect.get(exported, name),
  });
}

export function createModules(runnel: object) {
  const filename = resolve("script.js");
  const requireHere = createRequire(filename);
  const importHere = lazy(() => {
    // node:vm can do this too, but warns in the step's log that it is experimental.
    const importer = new Module(filename) as Module & { _compile(code: string, filename: string): void };
    importer._compile("module.exports = (specifier) => import(specifier)", resolve("importer.cjs"));
    return importer.exports as (specifier: string) => Promise<object>;
  });

  function prepareFor(specifier: string) {
    if (!isBuiltin(specifier) || /^(node:)?https?$/.test(specifier)) routeHttpModules();
  }

  function require(specifier: string): unknown {
    if (specifier === "runnel") return runnel;
    prepareFor(specifier);
    try {
      return requireHere(specifier);
    } catch (error) {
      if (specifier === "luxon") return requireLate("./luxon.cjs");
      throw explainMissing(error);
    }
  }

  async function load(asked: unknown): Promise<object> {
    const specifier = String(asked);
    if (specifier === "runnel") return runnel;
    // Neither needs the loader of ES modules, which is slow to start and wants an attribute for JSON.
    if (isBuiltin(specifier) || specifier.endsWith(".json")) return withAllNames({ default: require(specifier) });
    // The `n8n` style requires it, and an import must be of the same copy.
    if (specifier === "luxon") return withAllNames({ default: require(specifier) });
    prepareFor(specifier);
    try {
      return withAllNames(await importHere()(specifier));
    } catch (error) {
      // `lodash/groupBy` has no extension, which only `require` will add.
      if (/^ERR_(MODULE_NOT_FOUND|UNSUPPORTED_DIR_IMPORT)$/.test(String((error as NodeJS.ErrnoException).code)))
        return withAllNames({ default: require(specifier) });
      throw error;
    }
  }

  const module = { exports: {}, filename };
  const globals = {
    require: Object.assign(require, requireHere, { main: module }),
    module,
    exports: module.exports,
    __filename: filename,
    __dirname: dirname(filename),
  };
  return { load, globals };
}
