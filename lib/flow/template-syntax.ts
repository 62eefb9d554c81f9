import { LRUCache } from "lru-cache";
import { scanExpression } from "./expression-syntax";
import { isJsonObject, type Json, type Path } from "./json";
import { parseJson } from "./json-text";

/** Offsets into the template, the end excluded. */
export interface Span {
  start: number;
  end: number;
}

/** `spans` has one entry for each key of the path, with its dot or brackets. */
export type Term = { path: Path; spans: Span[] } | { literal: Json };

/** `{{a.b ?? c ?? "text"}}` has three terms. An expression has none, and neither has one that cannot be read. */
export interface Placeholder extends Span {
  source: string;
  terms: Term[];
  /** The JavaScript of an expression. It begins right after the braces. */
  code?: string;
}

export type TemplatePart = string | Placeholder;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
// Dashes are allowed because header names and output variables have them, so a subtraction needs spaces.
const NAME = String.raw`[\p{ID_Continue}$][\p{ID_Continue}$-]*`;
const sticky = (pattern: string) => new RegExp(pattern, "uy");
const FIRST_KEY = sticky(String.raw`(${NAME})|\[\s*(${QUOTED})\s*\]`);
const NEXT_KEY = sticky(String.raw`\??\.(${NAME})|(?:\?\.)?\[\s*(${QUOTED}|\d+)\s*\]`);
const TEXT = sticky(QUOTED);
const SCALAR = sticky(String.raw`(?:-?\d[\d.eE+-]*|true|false|null)(?=\s*(?:\}\}|\?\?))`);
const WHOLE_SCALAR = /^\s*(?:(?:0|[1-9]\d{0,99})(?:\.\d+)?|true|false|null)\s*$/;
const JSON_TOKEN = sticky(String.raw`${QUOTED}|[^"']`);
const SPACE = sticky(String.raw`\s*`);
const OR_ELSE = sticky(String.raw`\?\?`);

const readLiteral = (text: string): Json => (text.startsWith("'") ? text.slice(1, -1) : parseJson(text));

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

  private term(isFallback: boolean): Term {
    const literal = this.take(TEXT)?.[0] ?? (isFallback ? (this.take(SCALAR)?.[0] ?? this.container()) : undefined);
    if (literal !== undefined) return { literal: readLiteral(literal) };
    const path: (string | number)[] = [];
    const spans: Span[] = [];
    for (let match = this.take(FIRST_KEY); match; match = this.take(NEXT_KEY)) {
      path.push(match[1] ?? (readLiteral(match[2] as string) as string | number));
      spans.push({ start: match.index, end: this.at });
    }
    if (path.length === 0) throw new SyntaxError("A path is expected");
    return { path, spans };
  }

  /** The terms up to the closing braces, or none if something else is there. */
  terms(): Term[] {
    const start = this.at;
    const terms: Term[] = [];
    try {
      do {
        this.take(SPACE);
        terms.push(this.term(terms.length > 0));
        this.take(SPACE);
      } while (this.take(OR_ELSE));
    } catch {
      return [];
    }
    if (!this.text.startsWith("}}", this.at)) return [];
    // `{{true}}` and `{{1.5}}` are paths, and stand for themselves when nothing has such a name.
    const [scalar] = this.text.slice(start, this.at).match(WHOLE_SCALAR) ?? [];
    return scalar ? [...terms, { literal: parseJson(scalar) }] : terms;
  }
}

/** Only a sandbox has the time, so `$now` makes an expression of what is written like a path. */
const isCode = (term: Term) => "path" in term && term.path[0] === "$now";

/** No path or sensible expression opens like this, so the brace before it is an object's. */
const OBJECT_CONTENT = sticky(String.raw`\s*(?:\.\.\.|(?:${NAME}|${QUOTED})\s*[:,])`);
/** A search that fails may have read all of the text, so there are only so many. */
const MAX_FAILED_SEARCHES = 10;

/** The expression that begins at `at`, and where its closing braces are. */
function readExpression(text: string, at: number): { code?: string; close: number } | undefined {
  const { tokens, close } = scanExpression(text, at);
  const last = tokens.findLast((token) => token.text !== ";");
  return close === undefined ? undefined : { code: last && text.slice(at, last.end), close };
}

function split(text: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let done = 0;
  let failedSearches = 0;
  for (let start = text.indexOf("{{"); start >= 0; start = text.indexOf("{{", done)) {
    const first = start;
    while (text[start + 2] === "{") start++;
    if (start > first && new Reader(text, start + 2).take(OBJECT_CONTENT)) start--;
    const reader = new Reader(text, start + 2);
    let terms = reader.terms();
    if (terms.some(isCode)) terms = [];
    const isSought = terms.length === 0 && failedSearches < MAX_FAILED_SEARCHES;
    const expression = isSought ? readExpression(text, start + 2) : undefined;
    if (isSought && !expression) failedSearches++;
    const close =
      expression?.close ??
      text.indexOf("}}", terms.length > 0 ? reader.at : Math.min(Math.max(start, reader.at), text.lastIndexOf("}}")));
    if (close < start) break;
    if (start > done) parts.push(text.slice(done, start));
    done = close + 2;
    parts.push({ start, end: done, source: text.slice(start, done), terms, code: expression?.code });
  }
  if (done < text.length) parts.push(text.slice(done));
  return parts;
}

/** Scanning an expression costs far more than reading a path, and a field is filled in every run. */
const scanned = new LRUCache<string, readonly TemplatePart[]>({
  maxSize: 500_000,
  sizeCalculation: (_parts, text) => text.length,
});

/** Splits text into plain parts and placeholders. Opening braces that are never closed are plain text. */
export function parseTemplate(text: string): readonly TemplatePart[] {
  const known = scanned.get(text);
  if (known) return known;
  const parts = split(text);
  if (parts.some((part) => typeof part !== "string" && part.code)) scanned.set(text, parts);
  return parts;
}

/** Every string in a value, at any depth. Keys are not templates. */
export function stringsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export const placeholdersIn = (value: Json | undefined): Placeholder[] =>
  stringsIn(value).flatMap((text) => parseTemplate(text).filter((part) => typeof part !== "string"));

export const pathsOf = ({ terms }: Placeholder): Path[] => terms.flatMap((term) => ("path" in term ? [term.path] : []));

/** The value with each of its strings changed. `path` leads to that string. */
export function mapTemplates(value: Json, change: (text: string, path: Path) => string, path: Path = []): Json {
  if (typeof value === "string") return change(value, path);
  if (Array.isArray(value)) return value.map((item, at) => mapTemplates(item, change, [...path, at]));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapTemplates(item, change, [...path, key])]),
  );
}

export const isUnreadable = ({ terms, code }: Placeholder): boolean => terms.length === 0 && code === undefined;

/** For a message. */
export const shortSource = (source: string): string =>
  (source.length > 100 ? `${source.slice(0, 97)}…}}` : source).replace(/\s+/g, " ");

export const BRACES_HINT = 'For the braces themselves, write {{"{{"}}.';

export function unreadableMessage({ source }: Placeholder): string {
  const fault = /^\{\{\s*\}\}$/.test(source) ? "is empty" : "has a bracket or a quote without its partner";
  return `${shortSource(source)} ${fault}. ${BRACES_HINT}`;
}
