// How version 0.1.0 read and filled a template, kept as the measure of what must not change.
import { isJsonObject, valueAt } from "../json";
import { jsonToText, parseJson } from "../json-text";
import { commonNames, stepDetails, variableName } from "../scope";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
// Dashes are allowed because header names and output variables have them, and a template has no subtraction.
const NAME = String.raw`[\p{ID_Continue}$][\p{ID_Continue}$-]*`;
const sticky = (pattern: string) => new RegExp(pattern, "uy");
const FIRST_KEY = sticky(String.raw`(${NAME})|\[\s*(${QUOTED})\s*\]`);
const NEXT_KEY = sticky(String.raw`\??\.(${NAME})|(?:\?\.)?\[\s*(${QUOTED}|\d+)\s*\]`);
const TEXT = sticky(QUOTED);
const SCALAR = sticky(String.raw`(?:-?\d[\d.eE+-]*|true|false|null)(?=\s*(?:\}\}|\?\?))`);
const JSON_TOKEN = sticky(String.raw`${QUOTED}|[^"']`);
const SPACE = sticky(String.raw`\s*`);
const OR_ELSE = sticky(String.raw`\?\?`);

const readLiteral = (text: string) => (text.startsWith("'") ? text.slice(1, -1) : parseJson(text));

class Reader {
  constructor(
    private readonly text: string,
    public at: number,
  ) {}

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private container(): string | undefined {
    const start = this.at;
    if (this.text[start] !== "[" && this.text[start] !== "{") return undefined;
    for (let depth = 0, token; (token = this.take(JSON_TOKEN)?.[0]);) {
      if (token === "[" || token === "{") depth++;
      if ((token === "]" || token === "}") && --depth === 0) break;
    }
    return this.text.slice(start, this.at);
  }

  private term(isFallback: boolean) {
    const literal = this.take(TEXT)?.[0] ?? (isFallback ? (this.take(SCALAR)?.[0] ?? this.container()) : undefined);
    if (literal !== undefined) return { literal: readLiteral(literal) };
    const path: (string | number)[] = [];
    const spans = [];
    for (let match = this.take(FIRST_KEY); match; match = this.take(NEXT_KEY)) {
      path.push(match[1] ?? (readLiteral(match[2] as string) as string | number));
      spans.push({ start: match.index, end: this.at });
    }
    if (path.length === 0) throw new SyntaxError("A path is expected");
    return { path, spans };
  }

  /** The terms up to the closing braces, or none if something else is there. */
  terms() {
    const terms = [];
    try {
      do {
        this.take(SPACE);
        terms.push(this.term(terms.length > 0));
        this.take(SPACE);
      } while (this.take(OR_ELSE));
    } catch {
      return [];
    }
    return this.text.startsWith("}}", this.at) ? terms : [];
  }
}

/** Splits text into plain parts and placeholders. Opening braces that are never closed are plain text. */
function parseTemplate(text: string) {
  const parts = [];
  let done = 0;
  for (let start = text.indexOf("{{"); start >= 0; start = text.indexOf("{{", done)) {
    while (text[start + 2] === "{") start++;
    const reader = new Reader(text, start + 2);
    const terms = reader.terms();
    const close = text.indexOf(
      "}}",
      terms.length > 0 ? reader.at : Math.min(Math.max(start, reader.at), text.lastIndexOf("}}")),
    );
    if (close < start) break;
    if (start > done) parts.push(text.slice(done, start));
    done = close + 2;
    parts.push({ start, end: done, source: text.slice(start, done), terms });
  }
  if (done < text.length) parts.push(text.slice(done));
  return parts;
}

const outputWithin = (rest) => {
  if (rest[0] === "body") return rest.slice(1);
  return rest[0] === "response" && rest[1] === "data" ? rest.slice(2) : undefined;
};

/** What a path finds, or `undefined`. */
function lookUp(path, scope) {
  const name = String(path[0]);
  const rest = path.slice(1);
  if (name === "$trigger") return valueAt(scope.event, rest);
  if (name === "$steps") return valueAt(stepDetails(scope), rest);
  const roots = commonNames(scope);
  if (Object.hasOwn(roots, name)) return valueAt(roots[name], rest);

  const named = scope.ancestors.findLast(({ step }) => variableName(step) === name);
  const keyed = scope.ancestors.find(({ step }) => step.key === name);
  const inputField = !isJsonObject(scope.input) ? undefined : valueAt(scope.input, [name]);
  const variable = [named?.record.output, valueAt(scope.state, [name]), inputField, keyed?.record.output].find(
    (value) => value !== undefined,
  );
  const found = valueAt(variable, rest);
  const within = outputWithin(rest);
  return found === undefined && within ? valueAt((keyed ?? named)?.record.output, within) : found;
}

function resolve({ terms }, scope) {
  let value;
  for (const term of terms) value ??= "path" in term ? lookUp(term.path, scope) : term.literal;
  if (value === undefined) throw new Error("Refused");
  return value;
}

export function fillAsReleased(template, scope) {
  const parts = parseTemplate(template);
  if (parts.length === 1 && typeof parts[0] === "object") return resolve(parts[0], scope);
  return parts.map((part) => (typeof part === "string" ? part : jsonToText(resolve(part, scope)))).join("");
}
