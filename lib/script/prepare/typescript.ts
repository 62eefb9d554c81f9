import { TraceMap } from "@jridgewell/trace-mapping";
import type TypeScript from "typescript";
import { stepError } from "@/lib/flow/step-error";
import type { Probe } from "@/lib/script/probe";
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

/** Removes the types from what was typed in the debugger's console, or as a breakpoint's condition. */
export function transpileProbe(compiler: Compiler, probe: Probe): Probe {
  function plain(text: string) {
    try {
      return transpile(compiler, `(${text.trim().replace(/;+$/, "")}\n)`).code;
    } catch {
      // The script's engine then refuses it, and its error shows where the answer would.
      return text;
    }
  }
  if (probe.kind === "evaluate") return { ...probe, expression: plain(probe.expression) };
  if (probe.kind !== "conditions") return probe;
  const conditions = Object.entries(probe.conditions).map(([site, text]) => [site, plain(text)] as const);
  return { ...probe, conditions: Object.fromEntries(conditions) };
}
