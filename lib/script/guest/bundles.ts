import { withReason } from "@/lib/script/errors/thrown";
import { describeRefusedLibrary, findLibrary, NODE_MODULES, type LibraryBundle } from "@/lib/script/library-catalog";
import type { StaticImport } from "@/lib/script/prepare/modules";
import type { Channel } from "./channel";
import type { GuestHost } from "./host";

export type BundleFunction = (module: { exports: unknown }, exports: unknown, require: GuestHost["require"]) => void;

// Called by another name, it evaluates in the global scope.
const evaluate = globalThis.eval;

export function createRequire(channel: Channel, getHost: () => GuestHost, aside: (load: () => void) => void) {
  const modules = new Map<string, { exports: unknown }>();
  return function require(bundle: string, compiled?: BundleFunction): unknown {
    if (bundle === "host") return getHost();
    let module = modules.get(bundle);
    if (!module) {
      const load = compiled ?? (evaluate(channel.ask(["bundle", bundle])) as BundleFunction);
      const loaded = { exports: {} };
      aside(() => load(loaded, loaded.exports, require));
      modules.set(bundle, (module = loaded));
    }
    return module.exports;
  };
}

/** The exports of an import whose bundle the sandbox has at hand, or nothing when it is not allowed. */
function openLibrary(specifier: string, host: GuestHost): object | undefined {
  const bundle = findLibrary(specifier, host.features);
  return bundle === undefined ? undefined : (host.require(bundle) as LibraryBundle).open(specifier);
}

/** Adds each import's exports to `opened`. It stops at the first that is refused, and gives the reason. */
export function openImports(imports: StaticImport[], host: GuestHost, opened: object[]): string | undefined {
  for (const { specifier, names } of imports) {
    const library = openLibrary(specifier, host);
    if (!library) return describeRefusedLibrary(specifier);
    const missing = names.find((name) => !(name in library));
    if (missing !== undefined) return `Library "${specifier}" has no export named "${missing}".`;
    opened.push(library);
  }
  return undefined;
}

/** The `require` of the `n8n` style. A library whose default export is a function gives that, as it does in Node.js. */
export function requireLibrary(specifier: string, host: GuestHost): unknown {
  const library: { default?: unknown } | undefined = openLibrary(specifier, host);
  if (!library) throw withReason("library", new Error(describeRefusedLibrary(specifier)));
  const isNodes = NODE_MODULES.includes(specifier.replace(/^node:/, ""));
  return isNodes || typeof library.default === "function" ? library.default : library;
}

/** Does the work of `import()`. */
export async function importLibrary(specifier: string, host: GuestHost, channel: Channel): Promise<object> {
  const refusal = withReason("library", new Error(describeRefusedLibrary(specifier)));
  const bundle = findLibrary(specifier, host.features);
  if (bundle === undefined) throw refusal;
  await channel.request("fetch-bundle", bundle, "", new Error());
  const library = openLibrary(specifier, host);
  if (!library) throw refusal;
  return library;
}
