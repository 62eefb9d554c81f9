import { fieldOf, fieldsOf, hasArrays, itemsOf, type ScopeName, type Shape } from "../shapes/shape";
import { jsonataName } from "./notation";
import { RANK, type Suggestion } from "./suggestion";
import { dataRow } from "./template";

const JSONATA_STEP = "[\\p{L}\\d_$]+|`[^`]*`";
const JSONATA_PATH = new RegExp(`((?:(?:${JSONATA_STEP})(?:\\[[^\\]]*\\])*[.[])*)([\\p{L}\\d_$]*)$`, "u");
const LOOK_BACK_CHARS = 300;

const JSONATA_FUNCTIONS =
  `sum count max min average round floor ceil abs number string length substring uppercase lowercase
  trim contains split join replace match boolean not exists append sort reverse distinct zip keys lookup merge each
  map filter reduce sift type now millis fromMillis toMillis formatNumber`.split(/\s+/);

/** In JSONata a path passes through arrays without an index. */
export const flat = (shape: Shape): Shape => (hasArrays(shape) ? itemsOf(shape) : shape);

export function completeJsonata(text: string, offset: number, names: readonly ScopeName[]): Suggestion[] {
  const [, path = "", word = ""] = JSONATA_PATH.exec(text.slice(Math.max(0, offset - LOOK_BACK_CHARS), offset)) ?? [];
  const place = { from: offset - word.length, to: offset };
  const named = (name: string) => names.find((one) => one.name === name)?.shape ?? { samples: [] };
  const keys = path.replace(/\[[^[\]]*\]/g, "").match(new RegExp(JSONATA_STEP, "gu")) ?? [];
  const shape = keys.reduce(
    (outer, key) =>
      key === "$" ? outer : flat(key.startsWith("$") ? named(key.slice(1)) : fieldOf(outer, key.replaceAll("`", ""))),
    flat(named("last_output")),
  );
  const fields = [...fieldsOf(shape)].map(([key, field]) => ({
    ...dataRow(key, field),
    ...place,
    text: jsonataName(key),
  }));
  if (path.endsWith(".")) return fields;
  const variables = names
    .filter(({ name }) => name !== "last_output")
    .map(({ name, shape }) => ({ ...dataRow(`$${name}`, shape), ...place, text: `$${name}`, rank: RANK.local }));
  const functions = JSONATA_FUNCTIONS.map((name): Suggestion => {
    return { ...place, label: `$${name}`, text: `$${name}`, kind: "function", rank: RANK.builtIn };
  });
  return [...fields, ...variables, ...functions];
}
