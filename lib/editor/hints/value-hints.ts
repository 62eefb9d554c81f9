import type { SyntaxNode } from "@lezer/common";
import { parseJsonOrText } from "@/lib/flow/json-text";
import { STYLES } from "@/lib/script/styles";
import type { Giving } from "@/lib/script/styles/define-style";
import type { Analysis } from "../completion/analysis";
import { codeFix, spanOf, type Fix, type HintRule } from "./hint";
import { sureness } from "./giving";
import { statementsOf, stringifyCalls, topLevelReturns } from "./script-facts";

const LOGGING = /^(console\.\w+|log|print)\(/;
const MAX_PARSED_CHARS = 1_000_000;

/** Makes the value of the script's last statement its output. */
function giveLast(script: Analysis, last: SyntaxNode, giving: Giving): Fix | undefined {
  const expression = script.textOf(last.firstChild);
  const isAssignment = last.firstChild?.name === "AssignmentExpression";
  if (last.name === "ExpressionStatement" && !isAssignment && !LOGGING.test(expression))
    return codeFix("Give this value", script, [{ ...spanOf(last), text: giving.write(expression) }]);
  const declared =
    last.name === "AssignStatement" ? last.getChild("VariableName") : last.getChild("VariableDefinition");
  if (!declared || !["AssignStatement", "VariableDeclaration"].includes(last.name)) return undefined;
  const name = script.textOf(declared);
  const end = script.code.trimEnd().length;
  return codeFix(`Give ${name}`, script, [{ from: end, to: end, text: `\n${giving.write(name)}` }]);
}

export const noValue: HintRule = ({ script, config, record }) => {
  const style = STYLES[config.style];
  const giving = style.gives(config.language);
  const last = statementsOf(script).at(-1);
  if (record.error || !last || sureness(script, giving.rule) > 0) return [];
  const outcome = style.passesThrough ? "`last_output` passes through" : "its output is `null`";
  return [
    { message: `The script gives no value, so ${outcome}. ${giving.description}`, fix: giveLast(script, last, giving) },
  ];
};

export const returnInPython: HintRule = ({ script, config, record }) => {
  if (!record.error?.message.includes("'return' outside function")) return [];
  const giving = STYLES[config.style].gives(config.language);
  const [only, ...others] = topLevelReturns(script);
  const isLast =
    only && others.length === 0 && only.to >= (statementsOf(script).at(-1)?.to ?? 0) && !only.parent?.parent;
  const value = script.textOf(only).replace(/^return\s*/, "") || "None";
  const fix = isLast ? codeFix("Rewrite it", script, [{ ...spanOf(only), text: giving.write(value) }]) : undefined;
  return [{ message: `Python has no top-level \`return\`. ${giving.description}`, fix }];
};

export const jsonInString: HintRule = ({ script, config, record: { output } }) => {
  if (typeof output !== "string" || output.length > MAX_PARSED_CHARS || !/^\s*[[{]/.test(output)) return [];
  if (typeof parseJsonOrText(output, Infinity) === "string") return [];
  const { variable } = STYLES[config.style].gives(config.language).rule;
  const call = stringifyCalls(script).findLast(
    ({ parent, prevSibling }) =>
      parent?.name === "ReturnStatement" || script.textOf(prevSibling?.prevSibling) === variable,
  );
  const value = call?.getChild("ArgList")?.firstChild?.nextSibling;
  return [
    {
      message: "The output is JSON inside a string, so later steps cannot read its fields.",
      span: call && spanOf(call),
      fix: call && codeFix("Give the value itself", script, [{ ...spanOf(call), text: script.textOf(value) }]),
    },
  ];
};

const PLACEHOLDER = /\{\{?\s*((?:input|event|last_output|state|steps|vars)[.[][\w.[\]]*)\s*\}\}?/;

export const templateInCode: HintRule = ({ script }) =>
  script.all("String").flatMap((node) => {
    const [written, path] = PLACEHOLDER.exec(script.textOf(node)) ?? [];
    if (!written || node.nextSibling?.name === ".") return [];
    return [
      {
        message: `Code is never a template, so \`${written}\` stays text. Read \`${path}\` itself.`,
        span: spanOf(node),
      },
    ];
  });
