import { fail, getPath, isBlank, namesIn, pairedWith, type Fields, type Item } from "./values";

interface Figure {
  field: string;
  as: keyof typeof FIGURES;
  includeEmpty?: boolean;
  separator?: string;
}

const numbersIn = (values: unknown[]) => values.filter((one) => typeof one === "number");
const total = (values: unknown[]) => numbersIn(values).reduce((sum, one) => sum + one, 0);
const written = (given: unknown) => (typeof given === "object" ? JSON.stringify(given) : String(given));
const extreme = (values: unknown[], beats: (a: number, b: number) => boolean) =>
  (values as number[]).reduce<number | null>((best, one) => (best === null || beats(one, best) ? one : best), null);

/** Each with the word that opens its field's name. */
const FIGURES = {
  append: ["appended", (values) => values],
  average: ["average", (values) => total(values) / numbersIn(values).length],
  concatenate: ["concatenated", (values, separator) => values.map(written).join(separator)],
  count: ["count", (values) => values.length],
  countUnique: ["unique_count", (values) => new Set(values).size],
  max: ["max", (values) => extreme(values, (a, b) => a > b)],
  min: ["min", (values) => extreme(values, (a, b) => a < b)],
  sum: ["sum", total],
} satisfies Record<string, [string, (values: unknown[], separator: string) => unknown]>;

const plainName = (name: string) => name.replace(/[\]"]/g, "").replace(/[ .[]/g, "_");

interface Options {
  by?: unknown;
  dots?: boolean;
  /** Leaves out the items that have no value to group by. */
  skipEmpty?: boolean;
  keysAsText?: boolean;
  singleItem?: boolean;
  /** A field that no item has fails the step. */
  needsFields?: boolean;
}

export function summarize(items: Item[], figures: Figure[], options: Options = {}): Item[] {
  const { dots = true, skipEmpty, keysAsText, singleItem, needsFields } = options;
  const valuesOf = (group: Item[], field: string) => group.map(({ json }) => getPath(json, field, dots));
  for (const { field } of needsFields ? figures : [])
    if (valuesOf(items, field).every((one) => one === undefined)) fail(`No item has the field "${field}".`);

  const figuresOf = (group: Item[]): Fields =>
    Object.fromEntries(
      figures.map(({ field, as, includeEmpty, separator = "," }) => {
        const values = valuesOf(group, field).filter((one) => includeEmpty || !isBlank(one));
        const [word, work] = FIGURES[as];
        return [plainName(`${word}_${field}`), work(values, separator)];
      }),
    );

  function split(group: Item[], field: string) {
    const groups = new Map<unknown, Item[]>();
    for (const item of group) {
      const found = getPath(item.json, field, dots);
      if (skipEmpty && typeof found !== "number" && !found) continue;
      const key = keysAsText || (typeof found === "object" && found) ? written(found) : found;
      if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return [...groups];
  }

  const nested = (group: Item[], [field, ...rest]: string[]): Fields =>
    field === undefined
      ? figuresOf(group)
      : Object.fromEntries(split(group, field).map(([key, part]) => [key, nested(part, rest)]));

  const apart = (group: Item[], [field, ...rest]: string[]): Item[] =>
    field === undefined
      ? [{ json: figuresOf(group), pairedItem: pairedWith(group) }]
      : split(group, field).flatMap(([key, part]) =>
          apart(part, rest).map((item) => ({ ...item, json: { ...item.json, [plainName(field)]: key } })),
        );

  const by = namesIn(options.by);
  return singleItem ? [{ json: nested(items, by), pairedItem: pairedWith(items) }] : apart(items, by);
}
