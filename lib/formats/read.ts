import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { JsonTextError, parseJson } from "@/lib/flow/json-text";
import { decodeText } from "@/lib/flow/text";
import type { LoadPart, ReadFormat, Reading, ReadSettings } from "./job";
import type * as Markup from "./markup";
import type * as Pdf from "./pdf";
import { readCsv } from "./read-csv";
import { count, quote, refuse } from "./refuse";
import type * as Workbook from "./workbook";

const encodingEra = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO;

/** By the end of a file's name or of its type. */
const NAMED: [RegExp, ReadFormat][] = [
  [/[./](csv|tsv|tab|tab-separated-values)$/, "csv"],
  [/\.(xls[xmb]|ods)$|spreadsheetml\.sheet$/, "xlsx"],
  [/[./+-](json|geojson|jsonl|ndjson)$/, "json"],
  [/[./](html?|xhtml|xhtml\+xml)$/, "html"],
  [/[./+](xml|rss|atom)$/, "xml"],
  [/[./]pdf$/, "pdf"],
];

function formatByName({ filename, contentType }: ReadSettings): ReadFormat | undefined {
  const by = (name: string) => NAMED.find(([ending]) => ending.test(name.toLowerCase()))?.[1];
  return by(filename) ?? by(contentType);
}

function formatByMark(bytes: Uint8Array): ReadFormat | undefined {
  const mark = String.fromCharCode(...bytes.subarray(0, 4));
  return mark === "%PDF" ? "pdf" : mark === "PK\x03\x04" || mark === "\xd0\xcf\x11\xe0" ? "xlsx" : undefined;
}

function formatByOpening(text: string): ReadFormat {
  const opening = text.slice(0, 1000).trimStart();
  if (/^(\{\s*["}]|\[\s*([[\]{"\d-]|true|false|null))/.test(opening)) return "json";
  if (!/^<[\w!?]/.test(opening)) return "csv";
  return /<(!doctype html|html|body|table|div|p|h1|ul)[\s>]/i.test(opening) && !opening.startsWith("<?xml")
    ? "html"
    : "xml";
}

function decode(bytes: Uint8Array, setting: string): { text: string; facts: string[] } {
  const wanted = setting.trim().replace(/^auto$/i, "");
  if (wanted && !normalizeEncoding(wanted))
    refuse(`There is no encoding ${quote(wanted)}. Set Encoding to auto, or to a name such as utf-8 or windows-1250.`);
  const encoding = wanted || chardet.detect(bytes, { encodingEra, maxBytes: bytes.length || 1 }).encoding;
  if (!encoding) refuse("It is not text, a workbook or a PDF. If it is text, set Encoding.");
  const name = encoding.replace(/-sig$/i, "").replace(/^(utf-16)-/i, "$1");
  const text = decodeText(bytes, name);
  if (text === undefined)
    refuse(
      `It is not valid ${name.toUpperCase()} text. Set Encoding to the one that it was saved in, or save it as UTF-8.`,
    );
  if (text.includes("\0"))
    refuse(
      `Line ${text.slice(0, text.indexOf("\0")).split("\n").length} has a NUL character. The file is damaged, or its Encoding is not ${name}.`,
    );
  return { text, facts: [name.toUpperCase().replace("WINDOWS", "Windows")] };
}

function readJson(text: string, { filename, contentType, jsonDepth, jsonValues }: ReadSettings): Reading {
  const isLines = [filename, contentType].some((name) => /\b(jsonl|ndjson)$/i.test(name));
  function parse(part: string, line?: number) {
    try {
      return parseJson(part, jsonDepth, jsonValues);
    } catch (error) {
      if (!(error instanceof JsonTextError)) throw error;
      const where = `${error.problem} at line ${line ?? error.line}, column ${error.column}.`;
      return error.reason === "size" ? refuse(where, "size") : refuse(`It is not valid JSON. ${where}`);
    }
  }
  const value = isLines
    ? text.split("\n").flatMap((line, at) => (line.trim() ? [parse(line, at + 1)] : []))
    : parse(text);
  return { value, facts: Array.isArray(value) ? [count(value.length, "item")] : [] };
}

const withFacts = (facts: string[], reading: Reading) => ({ ...reading, facts: [...facts, ...reading.facts] });

/** A file's first bytes say most about its format, then its name and type, and then how its text opens. */
export async function read(content: Uint8Array | string, settings: ReadSettings, load: LoadPart): Promise<Reading> {
  if (content.length === 0) refuse("It is empty.");
  const isText = typeof content === "string";
  const marked = isText ? undefined : formatByMark(content);
  const known = settings.format === "auto" ? (marked ?? formatByName(settings)) : settings.format;
  if (marked && marked !== known)
    refuse(`It is ${marked === "pdf" ? "a PDF" : "a workbook"}, and Format is ${known}. Set Format to auto.`);
  if (known === "xlsx" || known === "pdf") {
    if (isText) refuse(`Text cannot be read as ${known}. Give the step a file, or change Format.`);
    if (known === "pdf") return withFacts(["PDF"], await ((await load("pdf")) as typeof Pdf).readPdf(content));
    if (!marked) refuse("It is not a workbook, or it is damaged. If it is text under another name, set Format.");
    return withFacts(["a workbook"], ((await load("workbook")) as typeof Workbook).readWorkbook(content, settings));
  }

  const { text, facts } = isText
    ? { text: content.replace(/^\uFEFF/, ""), facts: [] }
    : decode(content, settings.encoding);
  const format = known ?? formatByOpening(text);
  const readers = { csv: readCsv, json: readJson };
  const reader = format === "csv" || format === "json" ? readers[format] : await markupReader(format, load);
  return withFacts([format.toUpperCase(), ...facts], reader(text, settings));
}

async function markupReader(format: ReadFormat, load: LoadPart) {
  const { readHtml, readXml } = (await load("markup")) as typeof Markup;
  return format === "html" ? readHtml : readXml;
}
