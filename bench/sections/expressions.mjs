import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";
import { ORDER } from "../workloads.mjs";

const CHAIN_LENGTH = 20;
const { input } = ORDER;

const setting = (codes) => ({ kind: "set-state", config: { values: { ...codes.map((code) => `{{${code}}}`) } } });
const PATHS = [0, 1, 2, 3, 4].map((at) => `input.lines[${at}].sku`);
const FOUR = [
  "input.lines[0].price / 100",
  "input.lines[1].sku.toLowerCase()",
  "input.lines.slice(0, 2).map((line) => line.sku)",
  "input.lines.length > 10 ? 'many' : 'few'",
];
const FIRST_VALUES = [0.01, "sku-1", ["SKU-0", "SKU-1"], "many"];
const CASES = [
  ["Five expressions", "", "input.lines.reduce((sum, line) => sum + line.price * line.qty, 0)", 420],
  ["One of them with Luxon", 'import { DateTime } from "luxon"', "DateTime.utc(2024, 2).daysInMonth", 29],
];

export const expressions = {
  about: "what five expressions add to a Set state step with five paths, beside a code step that computes the same",
  async measure(server) {
    const chainOf = async (step, length, expected) => {
      const call = await server.publish(Array(length).fill(step));
      return () => call(input, expected);
    };
    const rows = [];
    for (const [name, imports, fifth, value] of CASES) {
      const codes = [...FOUR, fifth];
      const calls = await Promise.all([
        chainOf(setting(PATHS), 0, input),
        chainOf({ code: `${imports}\nresult = [${codes}]` }, CHAIN_LENGTH, [...FIRST_VALUES, value]),
        chainOf(setting(PATHS), CHAIN_LENGTH, input),
        chainOf(setting(codes), CHAIN_LENGTH, input),
      ]);
      await sampleInTurn(calls, { rounds: 30 });
      const [noneMs, codeMs, pathsMs, expressionsMs] = (await sampleInTurn(calls, { rounds: 40 })).map(median);
      rows.push({
        Step: name,
        Adds: formatMs((expressionsMs - pathsMs) / CHAIN_LENGTH),
        "The code step": formatMs((codeMs - noneMs) / CHAIN_LENGTH),
        Ratio: `${((expressionsMs - pathsMs) / (codeMs - noneMs)).toFixed(2)}×`,
        Target: "1×",
      });
    }
    return rows;
  },
};
