import { toUint8Array } from "js-base64";
import { FileOutput } from "lucide";
import { z } from "zod";
import { jsonToText } from "@/lib/flow/json-text";
import { jsonSchema } from "@/lib/flow/schema";
import { stepError } from "@/lib/flow/step-error";
import { fillText, fillValue } from "@/lib/flow/template";
import { separatorOf, WRITTEN_TYPES } from "@/lib/formats/job";
import { writeFile } from "@/lib/host/files";
import { defineStep } from "../define-step";
import { field, optionsOf } from "../field";
import { runFormats, separatorSchema } from "../run-formats";

/** Programs choose how to open a file by the end of its name. */
const withEnding = (filename: string, format: string) =>
  /\.[a-z]\w{1,4}$/i.test(filename) ? filename : `${filename || "rows"}.${format}`;

export const writeFileStep = defineStep({
  kind: "write-file",
  label: "Write file",
  description: "Make a CSV, workbook or JSON file of rows",
  icon: { shape: FileOutput, tone: "accent" },
  group: "Data",
  keywords: ["csv", "excel", "xlsx", "spreadsheet", "sheet", "export", "download", "convert", "report"],
  config: z.object({
    rows: field(jsonSchema.default("{{last_output}}"), {
      label: "Rows",
      control: "template",
      help: "A list of objects, by default last_output. Their fields become the columns.",
      placeholder: "{{last_output.orders}}",
    }),
    format: field(z.enum(["csv", "xlsx", "json"]).default("csv"), {
      label: "Format",
      control: "select",
      options: optionsOf({ csv: "CSV", xlsx: "Workbook (xlsx)", json: "JSON" }),
    }),
    filename: field(z.string().default(""), {
      label: "File name",
      control: "template",
      help: "A name with no ending gets that of the format.",
      placeholder: "rows",
    }),
    delimiter: field(separatorSchema.default(","), {
      label: "Separator",
      control: "text",
      help: "Excel in much of Europe expects a semicolon. Write tab for a tab.",
      when: { format: ["csv"] },
    }),
  }),
  reach: () => [],
  summary: ({ filename, format }) => withEnding(filename, format),
  async run(context) {
    const { config, scope, host } = context;
    const { format } = config;
    const rows = config.rows === "" ? scope.lastOutput : fillValue(config.rows, scope);
    if (format !== "json" && (typeof rows !== "object" || rows === null))
      throw stepError("config", `Rows must be a list, and is ${jsonToText(rows).slice(0, 50) || "empty text"}.`);
    const filename = withEnding(fillText(config.filename, scope).trim(), format);
    const ending = /\.(csv|xlsx|json)$/i.exec(filename)?.[1]?.toLowerCase() ?? format;
    if (ending !== format)
      throw stepError(
        "config",
        `The name "${filename}" ends in .${ending}, and Format is ${format}. Change one of them.`,
      );
    const write = { format, delimiter: separatorOf(config.delimiter) };
    const { value } = await runFormats(context, { write }, rows, "The file cannot be written.");
    return { output: await writeFile(host.files, filename, WRITTEN_TYPES[format], toUint8Array(String(value))) };
  },
});
