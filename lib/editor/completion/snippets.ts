import type { ConnectionType } from "@/lib/flow/connection-types";
import { formatPath, isIdentifier, type Path } from "@/lib/flow/json";
import type { Language } from "@/lib/script/job";
import { importLine } from "@/lib/script/module-import";
import { STYLES, type StyleId } from "@/lib/script/styles";
import type { Connection } from "@/lib/sdk";
import { SYSTEM_FIELDS, type Collection } from "@/lib/sdk/collections";
import { kindsOf, type JsonKind } from "../shapes/describe";
import { fieldOf, fieldsOf, hasObjects, itemsOf, UNKNOWN, type Shape } from "../shapes/shape";
import { toolFunctionName } from "@/lib/script/tool-name";
import type { ScriptEnvironment } from "./environment";
import { writePath } from "./notation";
import type { ToolType } from "./project-types";

export interface Snippet {
  label: string;
  description: string;
  code: string;
}

const MAX_VISITED = 500;
/** Lists that describe the run, and are not the user's data. */
const OWN_LISTS = /^context\.(steps|connectionList)$/;

/** The nearest value of some sort, looking in the previous step's output first. */
function findNearest({ names, hasItems }: ScriptEnvironment, fits: (shape: Shape, path: Path) => boolean) {
  const own = hasItems ? names.filter(({ name }) => name === "$json") : names;
  const roots = own.toSorted((a, b) => Number(b.name === "last_output") - Number(a.name === "last_output"));
  for (const root of roots.slice(0, 20)) {
    const queue: [Path, Shape][] = [[[root.name], root.shape]];
    for (const [path, shape] of queue) {
      if (fits(shape, path)) return { path, shape };
      if (queue.length < MAX_VISITED) for (const [key, field] of fieldsOf(shape)) queue.push([[...path, key], field]);
    }
  }
  return undefined;
}

const isList = (shape: Shape, path: Path) => hasObjects(itemsOf(shape)) && !OWN_LISTS.test(formatPath(path));

/** The list for an example to work on: the code that gives it, and its items. */
function findRows(environment: ScriptEnvironment, language: Language) {
  const items = environment.hasItems && environment.names.find(({ name }) => name === "items")?.shape;
  const json = items ? fieldOf(itemsOf(items), "json") : UNKNOWN;
  const found = json.samples.length > 1 ? undefined : findNearest(environment, isList);
  if (found) return { code: writePath(found.path, language), row: itemsOf(found.shape) };
  return items ? { code: "$input.all().map((item) => item.json)", row: json } : undefined;
}

const isFile = (shape: Shape) =>
  fieldsOf(shape).has("contentType") && ["base64", "id"].some((name) => fieldsOf(shape).has(name));

/** Offered in Python when the step's data has a file. */
function csvSnippets(style: StyleId, environment: ScriptEnvironment): Snippet[] {
  const file = findNearest(environment, isFile);
  if (!file) return [];
  const lines = [
    "import csv, io",
    "from runnel import files",
    "",
    `text = files.text(${writePath(file.path, "python")})`,
    'delimiter = max(",;\\t", key=text.partition("\\n")[0].count)',
    'rows = list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))',
    "",
    STYLES[style].gives("python").write("rows"),
  ];
  return [{ label: "Read a CSV", description: "Turn the file into a list of rows", code: `${lines.join("\n")}\n` }];
}

/** Fields for the examples to use: a number to add up, and the text with the fewest values, to group by. */
function chooseFields(item: Shape) {
  const shared = [...fieldsOf(item)].filter(([, field]) => field.samples.length === item.samples.length);
  const ofKind = (kind: JsonKind) => shared.filter(([, field]) => kindsOf(field).join() === kind);
  const variety = ([, field]: [string, Shape]) => new Set(field.samples).size;
  const numbers = ofKind("number").map(([key]) => key);
  return {
    amount: numbers.find((key) => !/(^|_)id$/i.test(key)) ?? numbers[0] ?? "amount",
    category: ofKind("string").sort((a, b) => variety(a) - variety(b))[0]?.[0] ?? "type",
  };
}

/** Common jobs as whole scripts, written over the step's own data where it has a list. */
export function snippetsFor(language: Language, style: StyleId, environment: ScriptEnvironment): Snippet[] {
  const isPython = language === "python";
  const found = findRows(environment, language);
  const { amount, category } = chooseFields(found?.row ?? UNKNOWN);
  const list = found?.code ?? '[{"type": "a", "amount": 2}, {"type": "b", "amount": 0}]';
  const [number, text] = [amount, category].map((key) =>
    isPython ? writePath(["row", key], language) : formatPath(["row", key]),
  );
  const rows = isPython ? `rows = ${list}` : `const rows = ${list}`;
  const script = (value: string, ...lines: string[]) =>
    `${[rows, ...lines].join("\n")}\n\n${STYLES[style].gives(language).write(value)}\n`;

  const [reshape, filter, total, group] = isPython
    ? [
        script(`[\n    {"name": ${text}, "value": ${number}}\n    for row in rows\n]`),
        script(`[row for row in rows if ${number} > 0]`),
        script('{"count": len(rows), "total": total}', `total = sum(${number} for row in rows)`),
        script("groups", "groups = {}", "for row in rows:", `    groups.setdefault(${text}, []).append(row)`),
      ]
    : [
        script(`rows.map((row) => ({\n  name: ${text},\n  value: ${number},\n}))`),
        script(`rows.filter((row) => ${number} > 0)`),
        script("{ count: rows.length, total }", `const total = rows.reduce((sum, row) => sum + ${number}, 0)`),
        script(`Object.groupBy(rows, (row) => ${text})`),
      ];
  return [
    ...(isPython ? csvSnippets(style, environment) : []),
    { label: "Reshape", description: "Pick and rename the fields of each item", code: reshape },
    { label: "Filter", description: "Keep the items that pass a test", code: filter },
    { label: "Total", description: "Count the items and add up a field", code: total },
    { label: "Group", description: "Sort the items into lists by a field", code: group },
  ];
}

/** Writes the nearest list to a collection. Only one with unique fields can tell a record that it has already. */
export function collectionSnippet(
  language: Language,
  style: StyleId,
  environment: ScriptEnvironment,
  { name, unique }: Pick<Collection, "name" | "unique">,
): Snippet {
  const [target, canUpsert] = [JSON.stringify(name), unique.length > 0];
  const rows = findRows(environment, language)?.code ?? "[]";
  const give = STYLES[style].gives(language).write;
  const lines =
    language === "python"
      ? [
          `rows = ${rows}`,
          "# Runnel sets these four fields itself.",
          `own = (${SYSTEM_FIELDS.map((field) => JSON.stringify(field)).join(", ")})`,
          'records = [{"externalId": row.get("id"), **{k: v for k, v in row.items() if k not in own}} for row in rows]',
          canUpsert
            ? `counts = collections.upsert(${target}, records)`
            : `for record in records:\n    collections.create(${target}, record)`,
          "",
          give(canUpsert ? "counts" : '{"created": len(records)}'),
        ]
      : [
          `const rows = ${rows}`,
          "// Runnel sets these four fields itself.",
          `const records = rows.map(({ ${SYSTEM_FIELDS.join(", ")}, ...fields }) => ({ externalId: id, ...fields }))`,
          canUpsert
            ? `const counts = await collections.upsert(${target}, records)`
            : `for (const record of records) await collections.create(${target}, record)`,
          "",
          give(canUpsert ? "counts" : "{ created: records.length }"),
        ];
  if (language === "python") lines.unshift(importLine("collections", language), "");
  const description = canUpsert ? `Add or update each item, by ${unique.join(" and ")}` : "Add each item";
  return { label: name, description, code: `${lines.join("\n")}\n` };
}

const CONNECTION_CALLS: Record<ConnectionType, [description: string, javascript: string, python?: string]> = {
  http: ["Send a request with its credential", 'fetch("")'],
  mcp: ["Call one of its tools", 'call("", { params: {} })', 'call("", params={})'],
  postgres: ["Query the database", 'query("select $1 as greeting", ["Hello"])'],
  mysql: ["Query the database", 'query("select $1 as greeting", ["Hello"])'],
  smtp: ["Send a message", 'send({ to: "", subject: "", text: "" })', 'send(to="", subject="", text="")'],
};

export function connectionSnippet(language: Language, style: StyleId, { name, type }: Connection): Snippet {
  const [description, javascript, python = javascript] = CONNECTION_CALLS[type];
  const own = `connection(${JSON.stringify(name)})`;
  const [line, json] =
    language === "python"
      ? [`answer = ${own}.${python}`, "answer.json()"]
      : [`const answer = await ${own}.${javascript}`, "await answer.json()"];
  const given = STYLES[style].gives(language).write(type === "http" ? json : "answer");
  return { label: name, description, code: `${importLine("connection", language)}\n\n${line}\n\n${given}\n` };
}

/** The Call a Tool template. Tools are globals only in the JavaScript runtimes that are not a machine. */
export function toolSnippet(
  language: Language,
  style: StyleId,
  { native }: ScriptEnvironment,
  { name, description, fields }: ToolType,
): Snippet {
  const isPython = language === "python";
  const members = fields.map((field) =>
    isPython
      ? `    ${JSON.stringify(field)}: "",\n`
      : `  ${isIdentifier(field) ? field : JSON.stringify(field)}: "",\n`,
  );
  const [opening, owner] = isPython || native ? [`${importLine("tools", language)}\n\n`, "tools."] : ["", ""];
  const call = `${owner}${toolFunctionName(name)}({${members.length > 0 ? "\n" : ""}${members.join("")}})`;
  const line = isPython ? `answer = ${call}` : `const answer = await ${call}`;
  return { label: name, description, code: `${opening}${line}\n\n${STYLES[style].gives(language).write("answer")}\n` };
}
