import { isIdentifier } from "@/lib/flow/json";
import { fieldsOf, hasArrays, itemsOf, shapeAt, type ScopeName, type Shape } from "../shapes/shape";
import { describeShape, RANK, type Suggestion } from "./suggestion";

const NAME = String.raw`[\p{ID_Continue}$]`;
const KEY = new RegExp(String.raw`\.(${NAME}+)|\[(\d+)\]|\["([^"]*)"\]`, "gu");
// A finished path, and then what is being typed after a dot or inside a bracket.
const OPEN_PATH = new RegExp(String.raw`^\s*(${NAME}+)((?:${KEY.source})*)(?<open>\.${NAME}*|\[(?:"[^"]*)?)$`, "u");
const OPEN_ROOT = new RegExp(String.raw`^\s*(${NAME}*)$`, "u");
const REST_OF_NAME = new RegExp(`^${NAME}*`, "u");

export const dataRow = (label: string, shape: Shape) => ({
  label,
  kind: "field" as const,
  rank: RANK.data,
  ...describeShape(shape),
});

/** What may follow at `offset`, when that is inside an open `{{`. The rows are not narrowed by what is typed. */
export function completeTemplate(text: string, offset: number, names: readonly ScopeName[]): Suggestion[] {
  const opening = text.slice(0, offset).lastIndexOf("{{");
  if (opening < 0) return [];
  const typed = text.slice(opening + 2, offset);
  const after = text.slice(offset);
  const to = offset + (/^"\]/.exec(after) ?? REST_OF_NAME.exec(after) ?? [""])[0].length;

  const root = OPEN_ROOT.exec(typed)?.[1];
  if (root !== undefined)
    return names.map(({ name, shape, description }) => ({
      ...dataRow(name, shape),
      kind: "variable",
      doc: description,
      text: name,
      from: offset - root.length,
      to,
    }));

  const path = OPEN_PATH.exec(typed);
  const start = names.find(({ name }) => name === path?.[1]);
  if (!path || !start) return [];
  const keys = [...(path[2] ?? "").matchAll(KEY)].map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
  const shape = shapeAt(start.shape, keys);
  const open = path.groups?.open ?? "";
  const place = { from: offset - open.length, to };
  const rows = [...fieldsOf(shape)].map(([key, field]) => ({
    ...dataRow(key, field),
    ...place,
    filter: `${open.startsWith(".") ? "." : '["'}${key}`,
    text: isIdentifier(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  }));
  return hasArrays(shape) ? [{ ...dataRow("[0]", itemsOf(shape)), ...place, text: "[0]" }, ...rows] : rows;
}

const MAX_LISTED = 100;

/** The rows that match what is typed, those that start with it first. */
export function matchingTemplateRows(text: string, offset: number, names: readonly ScopeName[]): Suggestion[] {
  const rows = completeTemplate(text, offset, names);
  const typed = text
    .slice(rows[0]?.from, offset)
    .replace(/^[.["]+/, "")
    .toLowerCase();
  const placeOf = ({ label }: Suggestion) => label.toLowerCase().indexOf(typed);
  return rows
    .filter((row) => placeOf(row) >= 0)
    .sort((a, b) => Math.sign(placeOf(a)) - Math.sign(placeOf(b)))
    .slice(0, MAX_LISTED);
}
