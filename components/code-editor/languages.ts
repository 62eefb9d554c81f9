import type { languages } from "monaco-editor/editor";
import type { Monaco } from "./load-monaco";

const STRING = /"(?:[^"\\]|\\.)*"?/;
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/;

const TOKENS: Record<string, languages.IMonarchLanguageRule[]> = {
  json: [
    [/"(?:[^"\\]|\\.)*"(?=\s*:)/, "key"],
    [STRING, "string"],
    [NUMBER, "number"],
    [/true|false|null/, "keyword"],
    [/[{}[\],:]/, "delimiter"],
  ],
  jsonata: [
    [/\/\*.*?\*\//, "comment"],
    [STRING, "string"],
    [/'(?:[^'\\]|\\.)*'?/, "string"],
    [/\$\w*/, "variable"],
    [/(?:and|or|in|true|false|null|function)\b/, "keyword"],
    [/[A-Za-z_]\w*|`[^`]*`/, "identifier"],
    [NUMBER, "number"],
  ],
};

const BRACKETS: languages.CharacterPair[] = [
  ["{", "}"],
  ["[", "]"],
  ["(", ")"],
];

/** JSON and JSONata need only colours and brackets: their faults are found by Runnel's own parsers. */
export function registerLanguages({ languages }: Monaco) {
  for (const [id, root] of Object.entries(TOKENS)) {
    languages.register({ id });
    languages.setMonarchTokensProvider(id, { tokenizer: { root } });
    languages.setLanguageConfiguration(id, {
      brackets: BRACKETS,
      autoClosingPairs: [...BRACKETS, ['"', '"'] as const].map(([open, close]) => ({ open, close, notIn: ["string"] })),
    });
  }
}
