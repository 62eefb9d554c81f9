import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

const OUT = "public/monaco";
const SOURCE = "components/code-editor/bundle";

export const stage = {
  name: "monaco",
  label: "Building the code editor",
  inputs: [
    SOURCE,
    "lib/editor/completion/typescript",
    "lib/editor/completion/suggestion.ts",
    "lib/script/library-catalog.ts",
  ],
  packages: ["monaco-editor", "typescript", "comlink", "esbuild"],
  outputs: ["monaco.js", "typescript.worker.js", "standard-types.json"].map((name) => `${OUT}/${name}`),
  async run() {
    const { build } = await import("esbuild");
    const { standardTypes } = await import(`../../${SOURCE}/standard-types.mjs`);
    rmSync(join(root, OUT), { recursive: true, force: true });
    mkdirSync(join(root, OUT), { recursive: true });
    writeFileSync(join(root, OUT, "standard-types.json"), JSON.stringify(standardTypes()));
    await build({
      absWorkingDir: root,
      entryPoints: {
        monaco: `${SOURCE}/monaco.ts`,
        "editor.worker": "monaco-editor/editor/editor.worker.js",
        "typescript.worker": `${SOURCE}/typescript-worker.ts`,
      },
      outdir: OUT,
      bundle: true,
      format: "esm",
      minify: true,
      loader: { ".ttf": "file" },
      logLevel: "error",
    });
  },
};
