import type { SyntaxNode } from "@lezer/common";
import { isContextMember } from "@/lib/script/guest/context";
import type { Language } from "@/lib/script/job";
import { isContextName } from "@/lib/script/signature";
import { STYLES, type StyleId } from "@/lib/script/styles";
import { contains, type Analysis } from "../completion/analysis";
import { mainOf } from "../completion/signature";
import { sureness } from "./giving";
import { callsOf } from "./script-facts";

/** Whether a script is a `main` that expects to be called with its parameters. */
export function isForArguments(script: Analysis, language: Language, style: StyleId): boolean {
  const main = mainOf(script);
  if (!main) return false;
  const { parameters, takesRest } = main;
  if (style === "arguments") return true;
  // Whether a lone parameter is meant for the context shows only in a run.
  if (style === "main") return parameters.filter(({ isField, isOptional }) => !isField && !isOptional).length > 1;

  const guards = script.all("IfStatement").filter((node) => /^if\W+__name__/.test(script.textOf(node)));
  const isGuarded = (call: SyntaxNode) => guards.some((guard) => contains(guard, call));
  const calls = callsOf(script, "main").filter((call) => !contains(main.node, call));
  const { rule } = STYLES[style].gives(language);
  // A block for running the script by hand calls it with values that are only examples.
  if (calls.length > 0) return calls.every(isGuarded) && parameters.length > 0 && !rule.prints;
  if (!rule.prints && sureness(script, rule) > 0) return false;
  const wantsContext = parameters.every(({ name, isField }) => (isField ? isContextMember : isContextName)(name));
  return language === "python" || takesRest || !wantsContext;
}
