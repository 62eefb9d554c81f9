import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { root } from "../setup/shell.mjs";
import { stage as sdk } from "./sdk.mjs";

const OUTPUT = "dist/types";
const OWN_IMPORT = /(?<=from "|import\(")(?:@\/|\.)[^"]*/g;

export const stage = {
  name: "sdk-types",
  label: "Writing the SDK's types",
  isOnlyForPackage: true,
  inputs: sdk.inputs,
  outputs: [`${OUTPUT}/lib/sdk/package.d.ts`],
  async run() {
    const { default: ts } = await import("typescript");
    const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
    const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
    const emitting = { noEmit: false, incremental: false, declaration: true, emitDeclarationOnly: true, noCheck: true };
    const program = ts.createProgram([join(root, "lib/sdk/package.ts")], {
      ...options,
      ...emitting,
      pathsBasePath: root,
    });
    const sourceOf = (name) => program.getSourceFile(join(root, `${name}.ts`));

    rmSync(join(root, OUTPUT), { recursive: true, force: true });
    // Only the modules that a declaration names are written, and the set grows as they are met.
    const needed = new Set(["lib/sdk/package"]);
    for (const name of needed) {
      const folder = posix.dirname(name);
      // Users' compilers know nothing of "@/", and may insist on whole file names.
      function wholePath(written) {
        const path = written.startsWith("@/") ? written.slice(2) : posix.join(folder, written);
        const target = sourceOf(path) ? path : posix.join(path, "index");
        needed.add(target);
        return `./${posix.relative(folder, target)}.js`;
      }
      const file = join(root, OUTPUT, `${name}.d.ts`);
      mkdirSync(dirname(file), { recursive: true });
      const { diagnostics } = program.emit(sourceOf(name), (_, text) =>
        writeFileSync(file, text.replace(OWN_IMPORT, wholePath)),
      );
      if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
    }
  },
};
