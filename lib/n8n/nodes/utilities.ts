// Nodes that work out one field.
import { script, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { js, keyOf } from "../source";

function digestOf(parameters: Parameters, action: string): string {
  if (action === "generate") {
    const type = parameters.choice("encodingType", ["uuid", "hex", "base64"]);
    const length = parameters.number("stringLength", 32);
    return type === "uuid"
      ? "randomUUID()"
      : `randomBytes(${length}).toString("${type}").replace(/\\W/g, "").slice(0, ${length})`;
  }
  parameters.only("binaryData", false);
  const type = parameters.choice("type", ["MD5", "SHA256", "SHA384", "SHA512"]).toLowerCase();
  const start =
    action === "hash" ? `createHash("${type}")` : `createHmac("${type}", ${js(parameters.value("secret", ""))})`;
  return `${start}.update(${js(parameters.value("value", ""))}).digest("${parameters.choice("encoding", ["hex", "base64"])}")`;
}

export const cryptoNode: Converter = {
  label: "Crypto",
  types: ["crypto"],
  versions: [1],
  becomes: "A hash or an HMAC of text, or a random id",
  convert(parameters) {
    const action = parameters.choice("action", ["hash", "hmac", "generate"]);
    const value = digestOf(parameters, action);
    const into = keyOf(parameters.value("dataPropertyName", "data"));
    const code = `import { ${/^\w+/.exec(value)} } from "node:crypto";\n\nreturn n8n.setFields(item, { ${into}: ${value} }, { keep: "all", binary: true });`;
    return script({ summary: `Crypto: ${action}`, code, each: true });
  },
};

const UNITS = ["years", "quarters", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds"];

function timeOf(parameters: Parameters, way: string): [usualName: string, value: string] {
  const { options } = parameters;
  if (way === "getCurrentDate") {
    const zone = options.optional("timezone");
    const now = `$now${zone ? `.setZone(${js(zone)})` : ""}`;
    return ["currentDate", `${now}${parameters.flag("includeTime", true) ? "" : '.startOf("day")'}.toISO()`];
  }
  if (way === "formatDate") {
    const format = parameters.value("format", "MM/dd/yyyy");
    const custom = parameters.value("customFormat", "");
    const date = `n8n.readTime(${js(parameters.value("date", ""))})${options.flag("timezone") ? ".toLocal()" : ""}`;
    return ["formattedDate", `${date}.toFormat(${js(format === "custom" ? custom : format)})`];
  }
  const span = `{ ${parameters.choice("timeUnit", UNITS, "days")}: Number(${js(parameters.value("duration", 0))}) }`;
  const date = `n8n.readTime(${js(parameters.value("magnitude", ""))}).toLocal()`;
  return ["newDate", `${date}.${way === "addToDate" ? "plus" : "minus"}(${span}).toISO()`];
}

export const dateTime: Converter = {
  label: "Date & Time",
  types: ["dateTime"],
  versions: [2],
  becomes: "The current date, formatting, adding and subtracting",
  convert(parameters) {
    const way = parameters.choice("operation", ["getCurrentDate", "formatDate", "addToDate", "subtractFromDate"]);
    const [usual, value] = timeOf(parameters, way);
    const field = `${keyOf(parameters.value("outputFieldName", usual))}: ${value}`;
    const code = parameters.options.flag("includeInputFields")
      ? `return { ...item, json: { ...$json, ${field} } };`
      : `return { json: { ${field} } };`;
    return script({ summary: "Work out a date", code, each: true });
  },
};
