import { script, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, ITEM, js } from "../source";

function extract(parameters: Parameters, operation: string, name: unknown): Conversion {
  const { options } = parameters;
  const bytes = `(await ${call("helpers.getBinaryDataBuffer", code("$itemIndex"), name)})`;
  options.choice("encoding", ["utf8", "utf-8"]);
  const text = `const text = ${bytes}.toString().replace(/^\\uFEFF/, "");\n`;
  if (operation === "csv") {
    options.only("headerRow", true);
    options.ignore("enableBOM", "relaxQuotes");
    const settings = { header: true, skipEmptyLines: true, delimiter: options.value("delimiter", ",") };
    const json = options.flag("includeEmptyCells")
      ? "row"
      : 'Object.fromEntries(Object.entries(row).filter(([, cell]) => cell !== ""))';
    const lines = [
      `const { data, errors } = ${call('require("papaparse").parse', code("text"), settings)};`,
      "if (errors.length > 0) throw new Error(errors[0].message);",
      `return data.map((row) => ({ json: ${json} }));`,
    ];
    return script({ summary: "Read a CSV file", code: text + lines.join("\n"), each: true });
  }
  const keeps = options.choice("keepSource", ["", "json", "binary", "both"]);
  const value = { text: "text", fromJson: "JSON.parse(text)" }[operation] ?? `${bytes}.toString("base64")`;
  const settings = {
    keep: ["json", "both"].includes(keeps) ? "all" : undefined,
    binary: ["binary", "both"].includes(keeps) || undefined,
  };
  const given = call("n8n.setFields", ITEM, [[parameters.value("destinationKey", "data"), code(value)]], settings);
  return script({
    summary: "Read a file",
    code: `${operation === "binaryToPropery" ? "" : text}return ${given};`,
    each: true,
  });
}

export const extractFromFile: Converter = {
  label: "Extract From File",
  types: ["extractFromFile"],
  versions: [1, 1.1],
  becomes: "CSV, JSON, text and Base64 in a script. A workbook or a PDF's text by Read file.",
  convert(parameters, { remark }): Conversion {
    // The last is n8n's own spelling.
    const operation = parameters.choice("operation", ["csv", "xlsx", "pdf", "fromJson", "text", "binaryToPropery"]);
    const name = parameters.value("binaryPropertyName", "data");
    if (operation !== "xlsx" && operation !== "pdf") return extract(parameters, operation, name);
    const isPdf = operation === "pdf";
    parameters.options.only(isPdf ? "joinPages" : "headerRow", true);
    const sheet: Record<string, string> = isPdf ? {} : { sheet: parameters.options.text("sheetName") || "1" };
    remark(
      isPdf
        ? "Of a PDF it gives text and numpages, and no metadata."
        : "A date is ISO text, and an empty cell is given too.",
    );
    const result = isPdf
      ? 'const pages = $input.all().map(({ json }) => json.value);\nreturn { text: pages.join("\\n\\n"), numpages: pages.length };'
      : "return $input.all().map(({ json }) => ({ json }));";
    return {
      forEach: true,
      parts: [
        { role: "file", script: { code: `return { file: ${call("n8n.fileOf", ITEM, name)} };`, each: true } },
        {
          role: "read",
          kind: "read-file",
          config: { file: "{{last_output[0].json.file}}", format: operation, ...sheet },
        },
        { script: { code: result } },
      ],
    };
  },
};

export const convertToFile: Converter = {
  label: "Convert to File",
  types: ["convertToFile"],
  versions: [1, 1.1],
  becomes: "JSON, text and Base64 in a script. CSV or a workbook by Write file.",
  convert(parameters): Conversion {
    const { options } = parameters;
    const operation = parameters.choice("operation", ["csv", "xlsx", "toJson", "toText", "toBinary"]);
    const into = js(parameters.value("binaryPropertyName", "data"));
    const fileName = options.optional("fileName");
    if (operation === "csv" || operation === "xlsx") {
      options.only("headerRow", true);
      const rows = { rows: code("$input.all().map(({ json }) => json)"), name: fileName ?? `File.${operation}` };
      const config = {
        rows: "{{last_output[0].json.rows}}",
        filename: "{{last_output[0].json.name}}",
        format: operation,
        delimiter: options.text("delimiter", ","),
      };
      return {
        parts: [
          { role: "rows", script: { code: `return ${js(rows)};` } },
          { role: "write", kind: "write-file", config },
          {
            script: {
              summary: "The file, as an item",
              code: `return { json: {}, binary: { [${into}]: $binary.data } };`,
            },
          },
        ],
      };
    }
    options.choice("encoding", ["utf8"]);
    const isJson = operation === "toJson";
    const each = !isJson || parameters.choice("mode", ["once", "each"]) === "each";
    const content = isJson
      ? `JSON.stringify(${each ? "$json" : "$input.all().map(({ json }) => json)"}${options.flag("format") ? ", null, 2" : ""})`
      : `${call("n8n.field", code("$json"), parameters.value("sourceProperty", ""))}`;
    const [name, type] = {
      toJson: ["file.json", "application/json"],
      toText: ["file.txt", "text/plain"],
      toBinary: ["file", "application/octet-stream"],
    }[operation];
    const bytes = code(`Buffer.from(${content}${operation === "toBinary" ? ', "base64"' : ""})`);
    const file = call("helpers.prepareBinaryData", bytes, fileName ?? name, options.optional("mimeType") ?? type);
    return script({
      summary: "Make a file",
      each,
      code: `const file = await ${file};\nreturn { json: {}, binary: { [${into}]: file } };`,
    });
  },
};
