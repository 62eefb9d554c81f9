import type { Step } from "@/lib/flow/schema";
import { faultsIn, languageOf } from "../hints/recognise-language";
import { settingsForStyle, styleOf } from "../hints/recognise-style";

/** Without one of these, text that happens to parse is only a word, a number or an address. */
const SIGNS_OF_CODE = [
  "AssignmentExpression",
  "AssignStatement",
  "VariableDeclaration",
  "CallExpression",
  "ReturnStatement",
  "FunctionDeclaration",
  "FunctionDefinition",
  "ImportStatement",
  "ImportDeclaration",
];

/** A code step's config for text that is a script, allowing for a slip or two. `undefined` for any other text. */
export function readCode(text: string): Step["config"] | undefined {
  // Chat answers and READMEs wrap code in a fence.
  const [, tag, fenced] = /^\s*```(\w*)\r?\n([^]*?)```\s*$/.exec(text) ?? [];
  const code = (fenced ?? text).replaceAll("\r\n", "\n");
  const { language, script } = languageOf(code, tag?.startsWith("py") ? "python" : "javascript");
  const signs = SIGNS_OF_CODE.reduce((count, type) => count + script.all(type).length, 0);
  if (signs === 0 || faultsIn(script) > signs) return undefined;
  const style = styleOf(script, language, "transform");
  return {
    ...(language !== "javascript" && { language }),
    ...(style !== "transform" && settingsForStyle(script, style)),
    code,
  };
}
