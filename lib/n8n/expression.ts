// From n8n's `={{ … }}` to JavaScript. It is scanned, and never parsed or run.
import { scanExpression, type Token } from "@/lib/flow/expression-syntax";
import { EXTENSION_NAMES } from "@/lib/script/n8n/library/extensions";
import { code, type Code } from "./source";
import { unsupported } from "./unsupported";

const EXTENSIONS = new Set(EXTENSION_NAMES);
const LACKING_METHODS = [
  "removeMarkdown",
  "merge",
  "renameKeys",
  "isInLast",
  "toDate",
  "toWholeNumber",
  "mergeIntoObject",
];
const FUNCTIONS = new Map([
  ["$if", "n8n.if"],
  ["$ifEmpty", "n8n.ifEmpty"],
  ["$min", "Math.min"],
  ["$max", "Math.max"],
]);
/** Their methods are their own, whatever they are named. */
const OWNERS = /^(\$input|Math|Object|DateTime|Duration|Interval|Date|Number|JSON|Array|\$\((["'`])((?!\2).)*\2\))$/;
const KEYWORDS = new Set(
  "return typeof case in of void await else throw new instanceof delete if while for".split(" "),
);

const isDot = (token: Token | undefined) => token?.text === "." || token?.text === "?.";
const startOf = (token: Token) => token.end - token.text.length;

function endsOperand(tokens: Token[], at: number): boolean {
  const token = tokens[at];
  if (token?.type === "name") return !KEYWORDS.has(token.text) || isDot(tokens[at - 1]);
  return token !== undefined && (token.type !== "mark" || /^[)\]}]$/.test(token.text));
}

/** Makes `n8n.sum(list)` of `list.sum()`, which needs the start of the chain that each dot is in. */
function withFunctions(text: string, tokens: Token[]): string {
  const edits: { from: number; to: number; text: string }[] = [];
  const outer: number[] = [];
  let chain = 0;
  for (const [at, token] of tokens.entries()) {
    const [before, next] = [tokens[at - 1], tokens[at + 1]];
    const [opens, closes] = [token.type === "mark" && /[([{]$/.test(token.text), /^[)\]}]/.test(token.text)];
    const goesOn = isDot(before) || isDot(token) || (/^[([`]/.test(token.text) && endsOperand(tokens, at - 1));
    if (closes) chain = outer.pop() ?? 0;
    else if (!goesOn && before?.text !== "new") chain = startOf(token);
    if (opens) outer.push(chain);
    if (token.type !== "name" || next?.text !== "(") continue;
    const named = !isDot(before) && FUNCTIONS.get(token.text);
    if (named) edits.push({ from: startOf(token), to: token.end, text: named });
    if (!before || !isDot(before) || OWNERS.test(text.slice(chain, startOf(before)).trim())) continue;
    if (LACKING_METHODS.includes(token.text)) unsupported(`Runnel has no ${token.text}() for expressions.`);
    if (!EXTENSIONS.has(token.text)) continue;
    // The outer call of a chain is found last, and is written first.
    edits.unshift({ from: chain, to: chain, text: `n8n.${token.text}(` });
    edits.push({ from: startOf(before), to: next.end, text: tokens[at + 2]?.text === ")" ? "" : ", " });
  }
  let [written, done] = ["", 0];
  for (const edit of edits.sort((a, b) => a.from - b.from)) {
    written += text.slice(done, edit.from) + edit.text;
    done = edit.to;
  }
  return written + text.slice(done);
}

const KEY = String.raw`\??\.[\p{L}_$][\p{L}\d_$]*|\[(?:\d+|"[^"\\]*"|'[^'\\]*')\]`;
const PATH = new RegExp(
  String.raw`^(\$json|\$\((?:"[^"\\]*"|'[^'\\]*')\)\.item\.json|\$vars|\$env)((?:${KEY})*)$`,
  "u",
);
const NEVER_FAILS = /^(-?\d+(\.\d+)?|true|false|null|"[^"\\]*"|'[^'\\]*'|\$now|\$today|\$itemIndex|\$runIndex)$/;

/** Reading through a missing field gives nothing, so a path gets `?.`, and anything else `n8n.value`. */
function translate(source: string): string {
  const text = source.trim().replace(/;+$/, "");
  const [, root, keys] = PATH.exec(text) ?? [];
  if (root) {
    const parts = keys?.match(new RegExp(KEY, "gu")) ?? [];
    return root + parts.map((key, at) => (at === 0 ? key : `?.${key.replace(/^\??\./, "")}`)).join("");
  }
  if (NEVER_FAILS.test(text)) return text;
  const { tokens } = scanExpression(text, 0);
  if (tokens.length === 0) return '""';
  if (tokens.some((token, at) => token.text === "n8n" && !isDot(tokens[at - 1])))
    unsupported("An expression uses the name n8n, which Runnel's helpers have.");
  const body = withFunctions(text, tokens);
  const endsInComment = (tokens.at(-1)?.end ?? 0) < text.length;
  const needsBrackets = text.startsWith("{") || endsInComment;
  return `n8n.value(() => ${needsBrackets ? `(${body}${endsInComment ? "\n" : ""})` : body})`;
}

/** The text between the expressions, and each expression as JavaScript. */
export function partsOf(template: string): (string | Code)[] {
  const parts: (string | Code)[] = [];
  let at = 0;
  for (let open = template.indexOf("{{"); open >= 0; open = template.indexOf("{{", at)) {
    const { close } = scanExpression(template, open + 2);
    if (close === undefined && !template.includes("}}", open)) break;
    if (close === undefined)
      unsupported(`This expression has a bracket or a quote left open: ${template.slice(open, open + 60)}`);
    parts.push(template.slice(at, open), code(translate(template.slice(open + 2, close))));
    at = close + 2;
  }
  return [...parts, template.slice(at)].filter((part) => part !== "");
}

/** A parameter's text as a value, or as the code that gives it. `tag` says how values are written into text. */
export function fromText(given: string, tag: "text" | "json" = "text"): string | Code {
  if (!given.startsWith("=")) return given;
  const parts = partsOf(given.slice(1));
  if (parts.length <= 1) return parts[0] ?? "";
  const escaped = (text: string) => text.replace(/[\\`]|\$(?=\{)/g, "\\$&").replaceAll("\r", "\\r");
  const body = parts.map((part) => (typeof part === "string" ? escaped(part) : `\${${part}}`)).join("");
  return code(`n8n.${tag}\`${body}\``);
}
