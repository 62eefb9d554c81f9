// As much of JavaScript as it takes to find where an expression ends and what it names. Only a sandbox parses the rest.
import type { Path } from "./json";

export interface Token {
  /** A `text` is a string with nothing inserted. A `value` is a number, a pattern or the end of a template literal. */
  type: "name" | "text" | "value" | "mark" | "comment";
  text: string;
  end: number;
}

const sticky = (pattern: string) => new RegExp(pattern, "uy");
const SPACE = sticky(String.raw`\s*`);
const PATTERN = sticky(String.raw`/(?:[^/[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/\w*`);
const TEMPLATE_PIECE = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;
// A line's comment stops at the closing braces.
const COMMENT = sticky(String.raw`//(?:(?!\}\}).)*|/\*[^]*?\*/`);
const OTHERS: [Token["type"], RegExp][] = [
  ["name", sticky(String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`)],
  ["text", sticky(String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`)],
  ["value", sticky(String.raw`\d\w*`)],
  ["mark", sticky(String.raw`\.\.\.|\?\.|\+\+|--|[^"'/]`)],
];
const SLASH = /\/(?!\*)/y;
const BEFORE_OPERAND = new Set(["return", "typeof", "case", "in", "of", "void", "await", "else", "throw"]);
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

const isDot = (token: Token | undefined) => token?.text === "." || token?.text === "?.";

/** Whether a slash after these tokens opens a pattern, and does not divide. */
function expectsOperand(tokens: Token[]): boolean {
  const last = tokens.at(-1);
  if (last?.type === "name") return BEFORE_OPERAND.has(last.text) && !isDot(tokens.at(-2));
  return !last || (last.type === "mark" && !/^([)\]}]|\+\+|--)$/.test(last.text));
}

export interface Scanned {
  /** Without comments. */
  tokens: Token[];
  /** Where the closing braces are. Unset if a bracket or a quote is left open, or closes nothing. */
  close?: number;
}

/** Reads from `at` to the first `}}` that is outside all brackets and quotes. */
export function scanExpression(text: string, at: number): Scanned {
  const tokens: Token[] = [];
  const open: string[] = [];
  function take(type: Token["type"], pattern: RegExp): Token | undefined {
    pattern.lastIndex = at;
    const [taken] = pattern.exec(text) ?? [];
    return taken === undefined ? undefined : { type, text: taken, end: (at += taken.length) };
  }
  function next(): Token | undefined {
    if (text[at] === "/")
      return take("comment", COMMENT) ?? (expectsOperand(tokens) ? take("value", PATTERN) : take("mark", SLASH));
    if (text[at] === "`" || (text[at] === "}" && open.at(-1) === "`" && open.pop())) {
      const piece = take("value", TEMPLATE_PIECE);
      return piece?.text.endsWith("{") && open.push("`") ? { ...piece, type: "mark" } : piece;
    }
    let token: Token | undefined;
    for (const [type, pattern] of OTHERS) token ??= take(type, pattern);
    return token;
  }

  for (take("mark", SPACE); open.length > 0 || !text.startsWith("}}", at); take("mark", SPACE)) {
    const token = next();
    if (!token || (/^[)\]}]$/.test(token.text) && open.pop() !== token.text)) return { tokens };
    if (token.type === "mark" && CLOSERS[token.text]) open.push(CLOSERS[token.text] as string);
    if (token.type !== "comment") tokens.push(token);
  }
  return { tokens, close: at };
}

/** Each name that is not a field's, with the constant keys that follow it. A method is not one of them. */
export function pathsInExpression(code: string): Path[] {
  const { tokens } = scanExpression(code, 0);
  const textAt = (at: number) => tokens[at]?.text ?? "";
  return tokens.flatMap(({ type, text }, start) => {
    const isKey = textAt(start + 1) === ":" && ["{", ","].includes(textAt(start - 1));
    if (type !== "name" || isKey || isDot(tokens[start - 1])) return [];
    const path = [text];
    for (let at = start + 1; ;) {
      const isDotted = isDot(tokens[at]) && tokens[at + 1]?.type === "name";
      const isQuoted = textAt(at) === "[" && /^["'][^\\]*$/.test(textAt(at + 1)) && textAt(at + 2) === "]";
      const key = isDotted ? textAt(at + 1) : textAt(at + 1).slice(1, -1);
      at += isDotted ? 2 : 3;
      if ((!isDotted && !isQuoted) || textAt(at) === "(") return [path];
      path.push(key);
    }
  });
}

/**
 * The paths that an expression needs for certain: it has no way to go on without one, and declares none of their names.
 * A name that it declares stands alone somewhere.
 */
export function requiredPaths(code: string): Path[] {
  const { tokens } = scanExpression(code, 0);
  if (tokens.some(({ text }) => /^([?|&!]|\?\.|typeof|try|undefined|null)$/.test(text))) return [];
  const paths = pathsInExpression(code);
  const alone = new Set(paths.flatMap(([name, key]) => (key === undefined ? [name] : [])));
  return paths.filter(([name]) => !alone.has(name));
}

export const namesInExpression = (code: string): string[] => [
  ...new Set(pathsInExpression(code).map(([name]) => String(name))),
];
