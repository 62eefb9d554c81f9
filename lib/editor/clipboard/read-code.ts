import type { Step } from "@/lib/flow/schema";
import type { Language } from "@/lib/script/job";
import { STYLE_IDS, STYLES, type StyleId } from "@/lib/script/styles";
import type { Analysis } from "../completion/analysis";
import { freeNames, givesValue } from "../hints/script-facts";
import { analyse } from "../rename/in-script";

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
const SIGNS_OF_TYPES = ["TypeAnnotation", "TypeName", "TypeDefinition"];
/** Short scripts often parse as both languages. These names tell them apart. */
const PYTHON_NAMES = ["print", "len", "sum", "str", "int", "range", "sorted", "None", "True", "False"];
const STYLE_NAMES = new Set(STYLE_IDS.flatMap((id) => Object.keys(STYLES[id].names)));

const has = (script: Analysis, types: string[]) => types.some((type) => script.all(type).length > 0);
const faultsIn = (script: Analysis) => script.all("⚠").length;

/** The first style that has the names that the script reads, and takes a value the way it gives one. */
function styleOf(script: Analysis, language: Language): StyleId {
  const needs = [...freeNames(script)].filter((name) => STYLE_NAMES.has(name));
  const fitting = STYLE_IDS.filter(
    (id) => STYLES[id].languages.includes(language) && needs.every((name) => Object.hasOwn(STYLES[id].names, name)),
  );
  const giving = fitting.filter((id) => givesValue(script, STYLES[id].gives(language).rule));
  // Any script may log, so printing alone does not make it the Print style.
  return giving.find((id) => id !== "print") ?? fitting[0] ?? "transform";
}

/** A code step's config for text that is a script, allowing for a slip or two. `undefined` for any other text. */
export function readCode(text: string): Step["config"] | undefined {
  // Chat answers and READMEs wrap code in a fence.
  const [, tag, fenced] = /^\s*```(\w*)\r?\n([^]*?)```\s*$/.exec(text) ?? [];
  const code = (fenced ?? text).replaceAll("\r\n", "\n");
  const [js, python] = [analyse(code, "typescript"), analyse(code, "python")];
  const soundsLikePython = tag ? tag.startsWith("py") : PYTHON_NAMES.some((name) => freeNames(js).has(name));
  const lead = faultsIn(js) - faultsIn(python);
  const script = lead > 0 || (lead === 0 && soundsLikePython) ? python : js;
  const signs = SIGNS_OF_CODE.reduce((count, type) => count + script.all(type).length, 0);
  if (signs === 0 || faultsIn(script) > signs) return undefined;
  const language = script === python ? "python" : has(js, SIGNS_OF_TYPES) ? "typescript" : "javascript";
  const style = styleOf(script, language);
  return { ...(language !== "javascript" && { language }), ...(style !== "transform" && { style }), code };
}
