import type { languages } from "monaco-editor/editor";
import { completePython, hoverPython } from "@/lib/editor/completion/python";
import type { Hover, Suggestion } from "@/lib/editor/completion/suggestion";
import { completeJsonata } from "@/lib/editor/completion/jsonata";
import { completeInJson } from "@/lib/editor/completion/template";
import { readAt } from "@/lib/editor/debugger/path-at";
import { rangeOf, toCompletion, toEdit, toMarkdown } from "./convert";
import type { Model, Monaco } from "./load-monaco";
import { completeScript, environmentOf, pythonLibrary, scriptOf, typescriptService, valueHovers } from "./services";

const SCRIPT_LANGUAGES = ["javascript", "typescript"];

interface LanguageHelp {
  languages: string[];
  /** Typing one of these opens the list. */
  triggers: string;
  complete(model: Model, offset: number): Promise<Suggestion[]> | Suggestion[];
  /** More about one row, fetched when it is looked at. */
  explain?(model: Model, offset: number, label: string): Promise<Partial<Hover>>;
  hover?(model: Model, offset: number): Promise<Hover | undefined>;
}

// Data completes even when the index of the standard library cannot be had.
const library = () => pythonLibrary().catch(() => ({}));

const HELP: LanguageHelp[] = [
  {
    languages: SCRIPT_LANGUAGES,
    triggers: `."'`,
    complete: (model, offset) => completeScript(scriptOf(model), offset),
    explain: async (model, offset, label) => (await typescriptService()).explain(scriptOf(model), offset, label),
    hover: async (model, offset) => (await typescriptService()).hover(scriptOf(model), offset),
  },
  {
    languages: ["python"],
    triggers: `."'`,
    complete: async (model, offset) => completePython(model.getValue(), offset, environmentOf(model), await library()),
    hover: async (model, offset) => hoverPython(model.getValue(), offset, environmentOf(model), await library()),
  },
  {
    languages: ["jsonata"],
    triggers: ".$",
    complete: (model, offset) => completeJsonata(model.getValue(), offset, environmentOf(model).names),
  },
  {
    languages: ["json"],
    triggers: "{.",
    complete: (model, offset) => completeInJson(model.getValue(), offset, environmentOf(model).names, completeScript),
  },
];

/** An opening quote may start a key, but nothing follows from a closing one. */
const closesString = (line: string, typed = "") => /["']/.test(typed) && line.split(typed).length % 2 === 1;

function registerHelp(monaco: Monaco, { languages, triggers, complete, explain, hover }: LanguageHelp) {
  const unexplained = new WeakMap<languages.CompletionItem, { model: Model; offset: number; label: string }>();
  monaco.languages.registerCompletionItemProvider(languages, {
    triggerCharacters: [...triggers],
    async provideCompletionItems(model, position, { triggerCharacter }) {
      if (closesString(model.getLineContent(position.lineNumber).slice(0, position.column - 1), triggerCharacter))
        return undefined;
      const offset = model.getOffsetAt(position);
      const rows = await complete(model, offset);
      if (model.isDisposed()) return undefined;
      const suggestions = rows.map((row, at) => {
        const item = toCompletion(monaco, model, row, at);
        if (!item.documentation) unexplained.set(item, { model, offset, label: row.label });
        return item;
      });
      return { suggestions };
    },
    async resolveCompletionItem(item) {
      const asked = unexplained.get(item);
      if (!asked || !explain) return item;
      return { ...item, documentation: toMarkdown(asked.model, await explain(asked.model, asked.offset, asked.label)) };
    },
  });
  monaco.languages.registerHoverProvider(languages, {
    async provideHover(model, position) {
      const { lineNumber, column } = position;
      const read = valueHovers.has(model) && readAt(model.getLineContent(lineNumber), column - 1);
      const signature = read && (await valueHovers.get(model)?.(read));
      if (model.isDisposed()) return undefined;
      // The value at this moment says more than its type and a sample.
      if (signature)
        return {
          range: new monaco.Range(lineNumber, read.from + 1, lineNumber, read.to + 1),
          contents: [toMarkdown(model, { signature })],
        };
      const found = await hover?.(model, model.getOffsetAt(position));
      if (!found || model.isDisposed()) return undefined;
      return { range: rangeOf(model, found), contents: [toMarkdown(model, found)] };
    },
  });
}

export function registerProviders(monaco: Monaco) {
  for (const help of HELP) registerHelp(monaco, help);

  monaco.languages.registerSignatureHelpProvider(SCRIPT_LANGUAGES, {
    signatureHelpTriggerCharacters: ["(", ","],
    async provideSignatureHelp(model, position) {
      const help = await (await typescriptService()).signatures(scriptOf(model), model.getOffsetAt(position));
      if (!help) return undefined;
      const signatures = help.signatures.map(({ label, parameters }) => ({
        label,
        parameters: parameters.map((parameter) => ({ label: parameter })),
      }));
      return { value: { signatures, activeSignature: help.active, activeParameter: help.argument }, dispose() {} };
    },
  });

  monaco.languages.registerDocumentFormattingEditProvider(SCRIPT_LANGUAGES, {
    async provideDocumentFormattingEdits(model) {
      return (await (await typescriptService()).format(scriptOf(model))).map((edit) => toEdit(model, edit));
    },
  });
}

/** Marks the syntax errors of a JavaScript or TypeScript model. For any model it also starts loading its help. */
export async function checkModel(monaco: Monaco, model: Model) {
  if (model.getLanguageId() === "python") await library();
  if (!SCRIPT_LANGUAGES.includes(model.getLanguageId())) return;
  const version = model.getVersionId();
  const script = scriptOf(model);
  const problems = await (await typescriptService()).problems(script);
  if (model.isDisposed() || model.getVersionId() !== version) return;
  const markers = problems.map((problem) => ({
    ...rangeOf(model, problem),
    message: problem.message,
    severity: problem.severity === "error" ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
  }));
  monaco.editor.setModelMarkers(model, "language", markers);
}
