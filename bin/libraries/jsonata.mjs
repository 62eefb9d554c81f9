// Corrects JSONata's source as it is bundled, where it gives a wrong result with no error and has no hook to prevent it.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

const SOURCE = join(root, "node_modules/jsonata/jsonata.js");
const CORRECTIONS = join(root, "lib/script/libraries/jsonata-corrections.ts");

const EDITS = [
  // This adds an item to the caller's own empty list, which then counts as one and is written as [null].
  ["input.push(undefined);", "input = [undefined];"],
  ["const offset = parseInt(timezone);", "const offset = corrected.readOffset(timezone, millis);"],
  // An integer beyond 2^53 is a BigInt, which JSONata takes for a falsy object that equals no number.
  ["function isNumeric(n) {", "$& if (typeof n === 'bigint') return true;"],
  [/(?<=var [lrab]type = )typeof (\w+);/g, "corrected.typeOf($1);"],
  [
    "var num = parseFloat(match[0]);",
    "$& if (corrected.isBig(match[0])) return position += match[0].length, create('number', BigInt(match[0]));",
  ],
  ["function number(arg) {", "$& if (corrected.isBig(arg)) return BigInt(arg);"],
  [
    "function evaluateNumericExpression(lhs, rhs, op) {",
    "$& if (corrected.areMixed(lhs, rhs)) return corrected.calculate(lhs, rhs, op);",
  ],
  ["function isDeepEqual(lhs, rhs) {", "$& if (corrected.areMixed(lhs, rhs)) return lhs == rhs;"],
  ["if(rhs[i] === lhs) {", "if (corrected.areMixed(lhs, rhs[i]) ? rhs[i] == lhs : rhs[i] === lhs) {"],
];

// JSONata awaits only for the sake of a caller's async functions. Without that, it gives its value at once.
const WITHOUT_PROMISES = [
  [/(?<![\w.])(?:async|await) /g, ""],
  ["Promise.all(", "("],
];

function edit(source, [from, to]) {
  const edited = source.replaceAll(from, to);
  if (edited === source) throw new Error(`JSONata's source does not hold ${from}. Review bin/libraries/jsonata.mjs.`);
  return edited;
}

/** Serves the imports `jsonata` and `jsonata:sync`. */
export const correctedJsonata = {
  name: "corrected-jsonata",
  setup(build) {
    build.onResolve({ filter: /^jsonata(:sync)?$/ }, ({ path }) => ({ path, namespace: "corrected" }));
    build.onLoad({ filter: /./, namespace: "corrected" }, async ({ path }) => {
      const edits = path === "jsonata" ? EDITS : [...EDITS, ...WITHOUT_PROMISES];
      const source = edits.reduce(edit, await readFile(SOURCE, "utf8"));
      return { contents: `const corrected = require(${JSON.stringify(CORRECTIONS)});\n${source}`, resolveDir: root };
    });
  },
};
