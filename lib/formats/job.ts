// What is asked of the sandbox to read or write a file, and what it answers. The rest of this folder runs there.
import type { Json } from "@/lib/flow/json";
import { MEGABYTE, type JsonLimits } from "@/lib/flow/limits";

export const READ_FORMATS = ["csv", "xlsx", "json", "xml", "html", "pdf"] as const;
export type ReadFormat = (typeof READ_FORMATS)[number];

export const WRITTEN_TYPES = {
  csv: "text/csv; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  json: "application/json",
};
export type WriteFormat = keyof typeof WRITTEN_TYPES;

/** An empty setting is worked out from the file. */
export type ReadSettings = JsonLimits & {
  filename: string;
  /** Without parameters. */
  contentType: string;
  format: ReadFormat | "auto";
  sheet: string;
  /** From 1, as a spreadsheet counts. 0 stands for no header. */
  headerRow: number | null;
  delimiter: string;
  encoding: string;
  select: string | Record<string, string>;
};

export type WriteSettings = { format: WriteFormat; delimiter: string };

/** Its content travels beside it: a file in Base64, text, or the rows to write. */
export type Request = { read: ReadSettings; isText: boolean } | { write: WriteSettings };

export type Reading = {
  value: Json;
  /** What the file was taken to be, in phrases such as "header in row 3". */
  facts: string[];
  warnings?: string[];
};

export type Refusal = { reason: "config" | "size"; message: string };
export type Answer = Reading | { refusal: Refusal };

/** Gives the exports of one of the large parts, each of which is a bundle of its own. */
export type LoadPart = (part: "workbook" | "markup" | "pdf") => Promise<unknown>;

export const describeReading = ({ facts }: Reading): string => `Read as ${facts.join(", ")}.`;

const SEPARATOR_NAMES = new Map([
  ["auto", ""],
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
  ["comma", ","],
  ["semicolon", ";"],
  ["bar", "|"],
  ["pipe", "|"],
]);

/** A tab cannot be typed into a field. */
export const separatorOf = (setting: string): string => SEPARATOR_NAMES.get(setting.toLowerCase()) ?? setting;

export const MAX_FILE_BYTES = 64 * MEGABYTE;

const source = {
  language: "javascript" as const,
  code: `import { answer } from "runnel:formats"
    return await answer(request, content, (part) => import("runnel:formats-" + part))`,
  value: { returns: true },
};

export const FORMATS_JOB = { source, features: { internal: true }, limits: { timeoutMs: 60_000, memoryMb: 1024 } };
