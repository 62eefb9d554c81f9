import type { Json, Path } from "./json";
import { parseJson } from "./json-text";

/** Offsets into the template, the end excluded. */
export interface Span {
  start: number;
  end: number;
}

/** `spans` has one entry for each key of the path, with its dot or brackets. */
export type Term = { path: Path; spans: Span[] } | { literal: Json };

/** `{{a.b ?? c ?? "text"}}` has three terms. One that cannot be read has none. */
export interface Placeholder extends Span {
  source: string;
  terms: Term[];
}

export type TemplatePart = string | Placeholder;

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
    return this.text.startsWith("}}", this.at) ? terms : [];
  }
}

/** Splits text into plain parts and placeholders. Opening braces that are never closed are plain text. */
export function parseTemplate(text: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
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

/** Every string in a value, at any depth. Keys are not templates. */
export function stringsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export const placeholdersIn = (value: Json | undefined): Placeholder[] =>
  stringsIn(value).flatMap((text) => parseTemplate(text).filter((part) => typeof part !== "string"));

export const pathsOf = ({ terms }: Placeholder): Path[] => terms.flatMap((term) => ("path" in term ? [term.path] : []));

export const unreadableMessage = ({ source }: Placeholder): string =>
  `${source.slice(0, 200)} is not a path. A template looks a value up, as in {{input.name ?? "none"}}; compute in a Code step. For the braces themselves, write {{"{{"}}.`;
