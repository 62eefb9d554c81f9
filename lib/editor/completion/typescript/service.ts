import ts from "typescript";
import { LIBRARY_NAMES, type LibraryName } from "@/lib/script/library-catalog";
import type { Hover, Span, TextEdit } from "../suggestion";
import { createProject, type ScriptText, type StandardTypes } from "./project";
import { noteAt, spanOf, suggest } from "./suggestions";

export interface Problem extends Span {
  severity: "error" | "warning";
  message: string;
}

export interface Signature {
  label: string;
  parameters: string[];
}

// A top-level return is allowed. Whether a name or a module exists is for the preview to say, as only a run knows.
const NOT_FAULTS = new Set([1108, 2304, 2307, 2552, 2580, 2581, 2582, 2584, 2591, 2592, 2593, 2867, 2868, 2882, 18004]);

const FORMAT: ts.FormatCodeSettings = { ...ts.getDefaultFormatCodeSettings("\n"), indentSize: 2, tabSize: 2 };

const textOf = ts.displayPartsToString;

const MAX_PARAMETER_CHARS = 40;

/** The type of a callback over the user's data would cover the code, so a long type is left out. */
const briefly = (parameter: string) =>
  parameter.length > MAX_PARAMETER_CHARS ? parameter.replace(/:[^]*/, "") : parameter;

function toProblem({ start = 0, length = 1, messageText }: ts.Diagnostic, severity: Problem["severity"]): Problem {
  return { ...spanOf({ start, length }), severity, message: ts.flattenDiagnosticMessageText(messageText, "\n") };
}

/** What the editor asks about JavaScript and TypeScript. A library's types are loaded when a script first imports it. */
export function createScriptService(
  standard: StandardTypes,
  loadTypes: (library: LibraryName) => Promise<Record<string, string>>,
) {
  const project = createProject(standard);
  const { service } = project;
  const libraries = new Map<string, Promise<unknown>>();

  function load(library: LibraryName) {
    // Without its types a library is `any`, and the next request tries again.
    const loading =
      libraries.get(library) ?? loadTypes(library).then(project.addLibrary, () => libraries.delete(library));
    libraries.set(library, loading);
    return loading;
  }

  function request<Rest extends unknown[], Answer>(
    answer: (path: string, script: ScriptText, ...rest: Rest) => Answer,
  ) {
    return async (script: ScriptText, ...rest: Rest): Promise<Answer> => {
      const { importedFiles } = ts.preProcessFile(script.code, true, true);
      const imported = importedFiles.map(({ fileName }) => fileName.split("/")[0]);
      // The `n8n` style has Luxon with no import.
      if (script.declarations.includes('import("luxon")')) imported.push("luxon");
      await Promise.all(LIBRARY_NAMES.filter((library) => imported.includes(library)).map(load));
      return answer(project.open(script), script, ...rest);
    };
  }

  return {
    complete: request((path, { code }, offset: number) => suggest(service, path, code, offset)),

    explain: request((path, _script, offset: number, name: string) => {
      const details = service.getCompletionEntryDetails(path, offset, name, FORMAT, undefined, undefined, undefined);
      return { signature: textOf(details?.displayParts), doc: textOf(details?.documentation) };
    }),

    hover: request((path, { code }, offset: number): Hover | undefined => {
      const info = service.getQuickInfoAtPosition(path, offset);
      if (!info) return undefined;
      const span = spanOf(info.textSpan);
      const [definition] = service.getDefinitionAtPosition(path, offset) ?? [];
      const source = definition && service.getProgram()?.getSourceFile(definition.fileName);
      const note = definition && noteAt(source, definition.textSpan.start);
      if (note) return { ...span, ...note, signature: `${code.slice(span.from, span.to)}: ${note.type || "unknown"}` };
      return { ...span, signature: textOf(info.displayParts), doc: textOf(info.documentation) };
    }),

    signatures: request((path, { code }, offset: number) => {
      const help = service.getSignatureHelpItems(path, offset, undefined);
      // Inside a callback, the call around it is no longer what is being written.
      if (code.slice(help?.applicableSpan.start, offset).includes("=>")) return undefined;
      const signatures = help?.items.map((item): Signature => {
        const parameters = item.parameters.map(({ displayParts }) => briefly(textOf(displayParts)));
        const label = textOf(item.prefixDisplayParts) + parameters.join(", ") + ")";
        return { label, parameters };
      });
      return help && signatures && { signatures, active: help.selectedItemIndex, argument: help.argumentIndex };
    }),

    /** Types are not checked before a run, so a fault in them is only a warning, and only in TypeScript. */
    problems: request((path, { language }): Problem[] => {
      const syntax = service.getSyntacticDiagnostics(path).map((found) => toProblem(found, "error"));
      if (syntax.length > 0 || language === "javascript") return syntax;
      const faults = service.getSemanticDiagnostics(path).filter(({ code }) => !NOT_FAULTS.has(code));
      return faults.map((found) => toProblem(found, "warning"));
    }),

    format: request((path): TextEdit[] =>
      service
        .getFormattingEditsForDocument(path, FORMAT)
        .map(({ span, newText }) => ({ ...spanOf(span), text: newText })),
    ),
  };
}

export type ScriptService = ReturnType<typeof createScriptService>;
