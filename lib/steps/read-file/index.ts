import { fromUint8Array } from "js-base64";
import { FileInput } from "lucide";
import { z } from "zod";
import { nameOfFile, type FileValue } from "@/lib/flow/file";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { jsonSchema } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { fillText, fillValue } from "@/lib/flow/template";
import { describeReading, MAX_FILE_BYTES, READ_FORMATS, separatorOf, type ReadSettings } from "@/lib/formats/job";
import { asFile, readFile, requireFile } from "@/lib/host/files";
import { defineStep } from "../define-step";
import { field, optionsOf } from "../field";
import { runFormats, separatorSchema } from "../run-formats";

const FORMAT_LABELS = {
  auto: "Find out from the file",
  csv: "CSV",
  xlsx: "Workbook (xlsx, xls, ods)",
  json: "JSON",
  xml: "XML",
  html: "HTML",
  pdf: "PDF",
};

/** An upload arrives as one field of the input. Where it is the only file there, it is the one that is meant. */
function fileIn(value: Json): FileValue {
  const inside = isJsonObject(value) && !asFile(value) ? Object.values(value).filter(asFile) : [];
  return requireFile(inside.length === 1 ? inside[0] : value, "What is read");
}

const fillSelectors = (select: ReadSettings["select"], scope: Scope) =>
  typeof select === "string"
    ? fillText(select, scope)
    : Object.fromEntries(Object.entries(select).map(([name, selector]) => [name, fillText(selector, scope)]));

export const readFileStep = defineStep({
  kind: "read-file",
  label: "Read file",
  description: "Turn a CSV, workbook, PDF or page into data",
  icon: { shape: FileInput, tone: "accent" },
  group: "Data",
  keywords: [
    "csv",
    "excel",
    "xlsx",
    "spreadsheet",
    "sheet",
    "json",
    "pdf",
    "xml",
    "html",
    "parse",
    "extract",
    "import",
    "scrape",
  ],
  config: z.object({
    file: field(jsonSchema.default("{{last_output}}"), {
      label: "File",
      control: "template",
      help: "A file or text, by default last_output.",
      placeholder: "{{input.file}}",
    }),
    format: field(z.enum(["auto", ...READ_FORMATS]).default("auto"), {
      label: "Format",
      control: "select",
      options: optionsOf(FORMAT_LABELS),
    }),
    sheet: field(z.union([z.string(), z.int().min(1)]).default(""), {
      label: "Sheet",
      control: "template",
      help: "Its name, or its number from 1. Needed only when several sheets have data.",
      when: { format: ["auto", "xlsx"] },
    }),
    headerRow: field(z.int().min(0).nullish(), {
      label: "Header row",
      control: "number",
      help: "The row that names the columns, from 1, or 0 for none. Found by itself when empty.",
      placeholder: "3",
      when: { format: ["auto", "csv", "xlsx", "html"] },
    }),
    delimiter: field(separatorSchema.default("auto"), {
      label: "Separator",
      control: "text",
      help: "The sign itself, or a word: comma, semicolon, bar or tab.",
      placeholder: "auto",
      when: { format: ["auto", "csv"] },
    }),
    encoding: field(z.string().default("auto"), {
      label: "Encoding",
      control: "text",
      help: "auto tells UTF-8, UTF-16 and Windows-1252 apart. Name any other, such as windows-1251 or shift_jis.",
      placeholder: "auto",
      when: { format: ["auto", "csv", "json", "xml", "html"] },
    }),
    select: field(z.union([z.record(z.string(), z.string()), z.string()]).default({}), {
      label: "Select",
      control: "template-pairs",
      help: "For HTML: names, each with a CSS selector. A name such as links[] takes all matches, and a@href an attribute.",
      when: { format: ["auto", "html"] },
    }),
  }),
  reach: () => [],
  summary: ({ file, format }) =>
    `${format === "auto" ? "" : `${format.toUpperCase()} · `}${jsonToText(file).slice(0, 100) || "{{last_output}}"}`,
  async run(context) {
    const { config, scope, host, report } = context;
    const given = config.file === "" ? scope.lastOutput : fillValue(config.file, scope);
    const file = typeof given === "string" ? undefined : fileIn(given);
    const read: ReadSettings = {
      filename: file?.filename ?? "",
      contentType: mediaTypeOf(file?.contentType).essence,
      format: config.format,
      sheet: fillText(String(config.sheet), scope),
      headerRow: config.headerRow ?? null,
      delimiter: separatorOf(config.delimiter),
      encoding: config.encoding,
      select: fillSelectors(config.select, scope),
      jsonDepth: host.limits.jsonDepth,
      jsonValues: host.limits.jsonValues,
    };
    const content = file ? fromUint8Array(await readFile(host.files, file, MAX_FILE_BYTES)) : given;
    const opening = `${file ? nameOfFile(file) : "The text"} cannot be read.`;
    const reading = await runFormats(context, { read, isText: !file }, content, opening);
    report.logs = [...report.logs, { level: "info", text: describeReading(reading) }];
    report.warnings.push(...(reading.warnings ?? []));
    return { output: reading.value };
  },
});
