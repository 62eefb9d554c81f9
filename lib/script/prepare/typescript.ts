import { TraceMap } from "@jridgewell/trace-mapping";
import type TypeScript from "typescript";
import { stepError } from "@/lib/flow/step-error";
import { traceBack, type Translation } from "./positions";

/** It is large, so the caller loads it, and only when a script needs it. */
export type Compiler = Pick<
  typeof TypeScript,
  "transpileModule" | "flattenDiagnosticMessageText" | "ScriptTarget" | "ModuleKind" | "ModuleDetectionKind"
>;

/** Removes types without checking them. Throws a `StepError` with the compiler's first complaint. */
export function transpile(compiler: Compiler, code: string): Translation {
  const { outputText, sourceMapText, diagnostics } = compiler.transpileModule(code, {
    fileName: "script.ts",
    reportDiagnostics: true,
    compilerOptions: {
      target: compiler.ScriptTarget.ES2022,
      module: compiler.ModuleKind.Preserve,
      // As a module, it may await at its top level.
      moduleDetection: compiler.ModuleDetectionKind.Force,
      // An unused import is kept, so that it is refused as it is in JavaScript.
      verbatimModuleSyntax: true,
      sourceMap: true,
    },
  });
  const [problem] = diagnostics ?? [];
  if (problem) {
    const at = problem.file?.getLineAndCharacterOfPosition(problem.start ?? 0);
    const message = `SyntaxError: ${compiler.flattenDiagnosticMessageText(problem.messageText, "\n")}`;
    throw stepError("syntax", message, at && { line: at.line + 1, column: at.character + 1 });
  }
  const map = new TraceMap(sourceMapText ?? "");
  return {
    code: outputText.slice(0, outputText.lastIndexOf("//# sourceMappingURL=")),
    toOriginal: (position) => traceBack(map, position),
  };
}
