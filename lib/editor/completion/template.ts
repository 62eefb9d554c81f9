import { isIdentifier } from "@/lib/flow/json";
import { fieldsOf, hasArrays, hasObjects, itemsOf, shapeAt, type ScopeName, type Shape } from "../shapes/shape";
import { completeExpression, openPlaceholderAt, type CompleteScript } from "./expression";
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

const SANDBOX_NAMES = [
  { label: "$now", type: "DateTime", sample: "The time, as a Luxon date" },
  { label: "DateTime", type: "Luxon", sample: "Reads, changes and writes dates" },
  { label: "helpers", type: "functions", sample: "slugify, formatDate and others" },
];

/** The finished path before the cursor, if that is all that the placeholder holds, and what is typed after it. */
function openPath(typed: string, names: readonly ScopeName[]): { shape: Shape; open: string } | undefined {
  const path = OPEN_PATH.exec(typed);
  const start = names.find(({ name }) => name === path?.[1]);
  if (!path || !start) return undefined;
  const keys = [...(path[2] ?? "").matchAll(KEY)].map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
  return { shape: shapeAt(start.shape, keys), open: path.groups?.open ?? "" };
}

/** How a path may go on at `offset`, when that is inside an open `{{`. The rows are not narrowed by what is typed. */
export function completeTemplate(text: string, offset: number, names: readonly ScopeName[]): Suggestion[] {
  const start = openPlaceholderAt(text, offset);
  if (start === undefined) return [];
  const typed = text.slice(start, offset);
  const after = text.slice(offset);
  const to = offset + (/^"\]/.exec(after) ?? REST_OF_NAME.exec(after) ?? [""])[0].length;

  const root = OPEN_ROOT.exec(typed)?.[1];
  if (root !== undefined) {
    const data = names.map(({ name, shape, description }) => ({ ...dataRow(name, shape), doc: description }));
    const others = SANDBOX_NAMES.filter(({ label }) => names.length > 0 && !names.some(({ name }) => name === label));
    return [...data, ...others.map((row) => ({ ...row, rank: RANK.builtIn }))].map((row) => ({
      ...row,
      kind: "variable",
      text: row.label,
      from: offset - root.length,
      to,
    }));
  }

  const path = openPath(typed, names);
  if (!path) return [];
  const { shape, open } = path;
  const place = { from: offset - open.length, to };
  const rows = [...fieldsOf(shape)].map(([key, field]) => ({
    ...dataRow(key, field),
    ...place,
    filter: `${open.startsWith(".") ? "." : '["'}${key}`,
    text: isIdentifier(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  }));
  return hasArrays(shape) ? [{ ...dataRow("[0]", itemsOf(shape)), ...place, text: "[0]" }, ...rows] : rows;
}

/** Whether more may follow than a path's rows. The TypeScript service is large, and a path alone never loads it. */
export function needsScript(text: string, offset: number, names: readonly ScopeName[]): boolean {
  const start = openPlaceholderAt(text, offset);
  if (start === undefined || names.length === 0) return false;
  const typed = text.slice(start, offset);
  // A capital opens one of JavaScript's own names.
  if (OPEN_ROOT.test(typed)) return /^\s*[A-Z]/.test(typed);
  const path = openPath(typed, names);
  return !path || (path.open.startsWith(".") && !hasObjects(path.shape) && path.shape.samples.length > 0);
}

/** The rows of a path, and those of an expression. The first are given even if the service cannot be had. */
export async function completeTemplateFully(
  text: string,
  offset: number,
  names: readonly ScopeName[],
  complete: CompleteScript,
): Promise<Suggestion[]> {
  const rows = completeTemplate(text, offset, names);
  if (!needsScript(text, offset, names)) return rows;
  const start = openPlaceholderAt(text, offset) as number;
  const more = await completeExpression(text, { start, offset }, names, complete).catch(() => []);
  const labels = new Set(rows.map(({ label }) => label));
  return [...rows, ...more.filter(({ label }) => !labels.has(label))];
}

/** For a template in a string of JSON text, where quotes are escaped. */
export async function completeInJson(
  json: string,
  offset: number,
  names: readonly ScopeName[],
  complete: CompleteScript,
): Promise<Suggestion[]> {
  // Spaces stand in for the earlier lines and for the backslashes, so that offsets stay true.
  const lineStart = json.lastIndexOf("\n", offset - 1) + 1;
  const text = " ".repeat(lineStart) + json.slice(lineStart).replaceAll('\\"', ' "');
  const rows = await completeTemplateFully(text, offset, names, complete);
  return rows.map((row) => ({ ...row, text: JSON.stringify(row.text).slice(1, -1) }));
}

const MAX_LISTED = 100;

/** The rows that match what is typed, those that start with it first. Only data matches in the middle of its name. */
export function matchingRows(rows: readonly Suggestion[], text: string, offset: number): Suggestion[] {
  function placeOf({ label, from }: Suggestion) {
    const typed = text.slice(from, offset).replace(/^[.["]+/, "");
    return label.toLowerCase().indexOf(typed.toLowerCase());
  }
  return rows
    .filter((row) => (row.rank === RANK.data ? placeOf(row) >= 0 : placeOf(row) === 0))
    .sort((a, b) => Math.sign(placeOf(a)) - Math.sign(placeOf(b)))
    .slice(0, MAX_LISTED);
}
