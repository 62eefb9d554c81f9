import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { correctBigIntOrder } from "../libraries/bigint-order.mjs";
import { openTable } from "../libraries/open-table.mjs";
import { root } from "../setup/shell.mjs";

const OUTPUT = "public/sandbox/javascript";

/** Each becomes one expression whose value is the entry's exports. The names are those of lib/sandbox/javascript/assets.ts. */
const SCRIPTS = {
  "prelude.js": { entryPoints: ["lib/script/guest/prelude.ts"] },
  "signatures.js": { entryPoints: ["lib/sandbox/services/signatures.ts"] },
  "quickjs.js": { entryPoints: ["lib/sandbox/quickjs/glue.ts"], define: { "import.meta.url": '""' } },
  "typescript.js": {
    entryPoints: ["typescript"],
    // Where it finds `process`, the compiler sets itself up to use files.
    define: { process: "undefined" },
    external: ["node:*"],
  },
};

async function bundle(options) {
  const { build } = await import("esbuild");
  const shared = { absWorkingDir: root, bundle: true, minify: true, platform: "browser", target: "es2022" };
  const { outputFiles } = await build({ ...shared, legalComments: "none", write: false, ...options });
  return outputFiles[0].text;
}

export const stage = {
  name: "javascript",
  label: "Building the JavaScript sandboxes",
  inputs: [
    "bin/libraries/bigint-order.mjs",
    "bin/libraries/open-table.mjs",
    "lib/flow",
    "lib/script",
    "lib/sandbox/javascript",
    "lib/sandbox/quickjs",
    "lib/sandbox/services",
    "lib/sandbox/tape",
    "lib/sandbox/v8",
  ],
  outputs: [OUTPUT],
  async run() {
    const folder = join(root, OUTPUT);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const wasm = fileURLToPath(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm"));
    // The table is for lib/sandbox/quickjs/rejection-hook.ts, and the stack for instance.ts.
    writeFileSync(join(folder, "quickjs.wasm"), openTable(correctBigIntOrder(readFileSync(wasm))));
    // The comment has V8 compile every function at once, so that the code cache which Deno keeps has them all.
    const banner = { js: "//# allFunctionsCalledOnLoad" };
    const worker = { entryPoints: ["lib/sandbox/v8/worker.ts"], format: "esm", external: ["node:*"], banner };
    writeFileSync(join(folder, "v8-worker.js"), await bundle(worker));
    for (const [name, options] of Object.entries(SCRIPTS)) {
      const text = await bundle({ ...options, format: "iife", globalName: "bundle" });
      writeFileSync(join(folder, name), `(()=>{${text};return bundle})()`);
    }
  },
};
