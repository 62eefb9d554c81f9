import { script, versions, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, Code, Entries, ITEM, js } from "../source";

type Field = [name: unknown, value: unknown];
const TYPES = ["string", "number", "boolean", "array", "object"] as const;

/** A fixed value that already has its type is written as it is. */
function typed(type: (typeof TYPES)[number], value: unknown, orKeep: boolean): unknown {
  const isText = value instanceof Code && value.text.startsWith("n8n.text`");
  if (
    type === "string"
      ? isText || typeof value === "string"
      : !(value instanceof Code) && typeof value === type && type !== "object"
  )
    return value;
  return call(`n8n.convert.${type}`, value, { orKeep: orKeep || undefined });
}

function firstVersions(parameters: Parameters, version: number): Field[] {
  const read = (type: string, fallback: string | number | boolean, change: (value: unknown) => unknown): Field[] =>
    parameters
      .list(`values.${type}`)
      .map((one) => [one.value("name", "propertyName"), change(one.value("value", fallback))]);
  const asNumber = (value: unknown) =>
    version < 2 || typeof value === "number" || value === undefined
      ? value
      : call("n8n.convert.number", value, { orKeep: true });
  return [
    ...read("boolean", false, (value) => (value instanceof Code ? code(`Boolean(${value})`) : Boolean(value))),
    ...read("number", 0, asNumber),
    ...read("string", "", (value) => value),
  ];
}

function laterVersions(parameters: Parameters, version: number): Field[] {
  const orKeep = parameters.options.flag("ignoreConversionErrors");
  if (version >= 3.3)
    return parameters.list("assignments.assignments").map((one) => {
      one.ignore("id");
      if (!one.has("type")) return [one.value("name", ""), one.value("value", null)];
      return [one.value("name", ""), typed(one.choice("type", TYPES), one.value("value", null), orKeep)];
    });
  return parameters.list("fields.values").map((one) => {
    const field = one.choice(
      "type",
      TYPES.map((type) => `${type}Value`),
    );
    const type = field.replace("Value", "") as (typeof TYPES)[number];
    const fallback = { boolean: "true", object: "{}" }[type as string] ?? "";
    const value = one.value(field, fallback, type === "object" ? "json" : undefined);
    const converted = typed(type, value, orKeep);
    // These versions write a missing value as a word.
    const asWord = type === "string" && converted !== value;
    return [one.value("name", ""), asWord ? code(`n8n.json\`\${${js(value)}}\``) : converted];
  });
}

export const set: Converter = {
  label: "Set (Edit Fields)",
  types: ["set"],
  versions: [1, 2, ...versions(3, 3.5)],
  becomes: "`n8n.setFields`",
  convert(parameters, { version }) {
    const { options } = parameters;
    const dots = options.flag("dotNotation", true) && undefined;
    let fields: Field[] | Code;
    let keep: unknown;
    let binary: boolean;
    if (version < 3) {
      binary = !parameters.flag("keepOnlySet");
      keep = binary ? "all" : undefined;
      fields = firstVersions(parameters, version);
    } else {
      // It repeats items only while a workflow is tried by hand.
      parameters.only("duplicateItem", false);
      const include = parameters.choice("include", ["all", "none", "selected", "except"]);
      const kept = { only: parameters.value("includeFields", ""), except: parameters.value("excludeFields", "") };
      if (version < 3.3 || parameters.flag("includeOtherFields"))
        keep = { all: "all", none: undefined, selected: { only: kept.only }, except: { except: kept.except } }[include];
      const [stripped, included] = [options.flag("stripBinary"), options.flag("includeBinary")];
      binary = version >= 3.4 ? keep !== undefined && !stripped : included;
      if (parameters.choice("mode", ["manual", "raw"]) === "raw") {
        parameters.ignore("assignments", "fields");
        const example = '{"my_field_1": "value", "my_field_2": 1}';
        fields = call("n8n.parseObject", parameters.value("jsonOutput", example, "json"));
      } else {
        parameters.ignore("jsonOutput");
        fields = laterVersions(parameters, version);
      }
    }
    const names = Array.isArray(fields) ? fields.map(([name]) => String(name)) : ["from JSON"];
    const given = Array.isArray(fields) ? (new Set(names).size < names.length ? fields : new Entries(fields)) : fields;
    return script({
      summary: `Set ${names.join(", ")}`,
      each: true,
      code: `return ${call("n8n.setFields", ITEM, given, { keep, binary: binary || undefined, dots })};`,
    });
  },
};

export const renameKeys: Converter = {
  label: "Rename Keys",
  types: ["renameKeys"],
  versions: [1],
  becomes: "`n8n.renameFields`, without patterns",
  convert(parameters) {
    const names = parameters.list("keys.key").map((one) => [one.value("currentKey", ""), one.value("newKey", "")]);
    return script({ summary: "Rename fields", each: true, code: `return ${call("n8n.renameFields", ITEM, names)};` });
  },
};
