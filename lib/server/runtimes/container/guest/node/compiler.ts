import { readFileSync } from "node:fs";
import { join } from "node:path";
import { evaluateAsset } from "@/lib/sandbox/javascript/assets";
import type { Compiler } from "@/lib/script/prepare/typescript";
import type { Transpiled } from "../../wire";
import { send } from "./events";

/** Loading the compiler takes ten times as long as the rest of a run, so the server keeps its output for the next. */
export function compilerFor(transpiled: Transpiled | undefined): Compiler {
  if (transpiled) {
    const withoutOptions = { ScriptTarget: {}, ModuleKind: {}, ModuleDetectionKind: {} };
    return { ...withoutOptions, transpileModule: () => transpiled } as unknown as Compiler;
  }
  const compiler = evaluateAsset(readFileSync(join(__dirname, "typescript.js"), "utf8")) as Compiler;
  return {
    ...compiler,
    transpileModule(code, options) {
      const output = compiler.transpileModule(code, options);
      const { outputText, sourceMapText, diagnostics } = output;
      if (!diagnostics?.length) send("transpiled", { outputText, sourceMapText });
      return output;
    },
  };
}
