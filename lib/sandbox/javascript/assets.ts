import { bundlePath, PARTS, withNeeds } from "@/lib/script/library-catalog";
import type { Assets } from "../sandbox";
import type { SignatureServices } from "../services/signatures";

/** The files that the `javascript` build stage makes. Each script is one expression whose value is its exports. */
export const ASSETS = {
  prelude: "javascript/prelude.js",
  typescript: "javascript/typescript.js",
  signatures: "javascript/signatures.js",
  quickjsGlue: "javascript/quickjs.js",
  quickjsWasm: "javascript/quickjs.wasm",
  v8Worker: "javascript/v8-worker.js",
};

/** Remembers a load that worked. One that failed, as when the preview's server was down, is tried again. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

/** Evaluates one of Runnel's own bundles in this realm, with some globals replaced. */
export const evaluateAsset = (text: string, replaced: Record<string, unknown> = {}): unknown =>
  new Function(...Object.keys(replaced), `return ${text}`)(...Object.values(replaced));

export interface Bundles {
  /** Brings these bundles to hand, with their needs and the parts that any script may ask for. */
  fetch(names: readonly string[]): Promise<void>;
  textOf(name: string): string;
  /** Present once jsonwebtoken has been fetched. */
  signatures(): SignatureServices | undefined;
}

/** A guest loads a bundle synchronously, so the text is fetched ahead and kept outside its memory, in `texts` by path. */
export function createBundles(assets: Pick<Assets, "text">, texts = new Map<string, () => string>()): Bundles {
  const parts = Object.keys(PARTS);
  let loaded: { signatureServices: SignatureServices } | undefined;
  const loadSignatures = once(async () => {
    loaded = evaluateAsset(await assets.text(ASSETS.signatures)) as typeof loaded;
  });
  return {
    signatures: () => loaded?.signatureServices,
    async fetch(names) {
      if (names.includes("jsonwebtoken")) await loadSignatures();
      const paths = withNeeds([...parts, ...names]).map(bundlePath);
      const fetch = (path: string) => assets.text(path).then((text) => texts.set(path, () => text));
      await Promise.all(paths.filter((path) => !texts.has(path)).map(fetch));
    },
    textOf(name) {
      const text = texts.get(bundlePath(name))?.();
      if (text === undefined) throw new Error(`The bundle "${name}" was not fetched ahead.`);
      return text;
    },
  };
}
