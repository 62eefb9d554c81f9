// Makes one script of all of a step's expressions. Only what an author wrote goes into it: data arrives as names.
import type { Source } from "./job";
import { FRAME } from "./prepare/frame";

/** What an expression has beside its data and the everyday globals. Luxon is loaded only for one that names either. */
export const LUXON_NAMES = ["DateTime", "$now"];

// It errs towards more, which costs only a copy.
const MAY_CHANGE_DATA =
  /\b(sort|reverse|splice|push|pop|shift|unshift|fill|copyWithin|delete|assign|defineProperty|freeze|Reflect|import)\b|\+\+|--|(?<![=!])(?<![^<>][<>])=(?![=>])/;

// Loops, recursion, patterns and what can grow. Any other expression takes time in proportion to its data.
const MAY_RUN_LONG =
  /\b(for|while|function|await|Array|repeat|pad\w+|test|exec|match\w*|replace\w*|search|split|includes|indexOf|helpers)\b|\*\*|\.\.\.|=>[^]*=>/;

function luxonHeader(names: readonly string[], codes: readonly string[]): string {
  if (!LUXON_NAMES.some((name) => names.includes(name))) return "";
  // Otherwise a date that cannot be read goes out as null, or as the words "Invalid DateTime".
  const isStrict = !codes.some((code) => /\b(isValid|invalidReason)\b/.test(code));
  const now = names.includes("$now") ? "const $now = DateTime.now();" : "";
  return `import { DateTime, Settings as $luxon } from "luxon"; $luxon.throwOnInvalid = ${isStrict}; ${now}`;
}

/**
 * Its value is the list of theirs. `lines` has the line on which each begins.
 * The brackets of each must match, as `scanExpression` makes sure, so that none can reach into the next.
 */
export function expressionScript(
  codes: readonly string[],
  names: readonly string[],
): { source: Source; lines: number[] } {
  const lines: number[] = [];
  let code = `${luxonHeader(names, codes)} return ${FRAME}.evaluateEach([`;
  let line = 2;
  for (const one of codes) {
    lines.push(line);
    const mayChangeData = codes.length > 1 && MAY_CHANGE_DATA.test(one);
    const flags = mayChangeData ? ",true,true" : codes.length > 1 && MAY_RUN_LONG.test(one) ? ",true" : "";
    code += `\n[${line},${one.includes("await") ? "async" : ""}()=>(${one})${flags}],`;
    line += one.split(/\r\n?|[\n\u2028\u2029]/).length;
  }
  return { source: { language: "javascript", code: `${code}])`, value: { returns: true } }, lines };
}
