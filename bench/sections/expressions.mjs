import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";
import { ORDER } from "../workloads.mjs";

const CHAIN_LENGTH = 20;
const { input, scripts, answer } = ORDER;

const setting = (templates) => ({ kind: "set-state", config: { values: { ...templates } } });
const FOUR = [
  "{{input.lines[0].price / 100}}",
  "Dear {{input.lines[1].sku.toLowerCase()}}",
  "{{input.lines.map((line) => line.sku)}}",
  "{{input.lines.length > 10 ? 'many' : 'few'}}",
];
const PATHS = setting([0, 1, 2, 3, 4].map((at) => `{{input.lines[${at}].sku}}`));
const CASES = [
  ["Five expressions", setting([...FOUR, "{{input.lines.reduce((sum, line) => sum + line.price * line.qty, 0)}}"]), "1×"],
  ["Five, one of them with Luxon", setting([...FOUR, "{{$now.plus({ days: 1 }).toISODate()}}"]), ""],
];

export const expressions = {
  about: "what expressions add to a Set state step with five paths, beside a code step that totals 20 lines",
  async measure(server) {
    const chainOf = async (step, length, expected) => {
      const call = await server.publish(Array(length).fill(step));
      return () => call(input, expected);
    };
    const calls = await Promise.all([
      chainOf(PATHS, 0, input),
      chainOf({ code: scripts[0] }, CHAIN_LENGTH, answer),
      ...[PATHS, ...CASES.map(([, step]) => step)].map((step) => chainOf(step, CHAIN_LENGTH, input)),
    ]);
    await sampleInTurn(calls, { rounds: 30 });
    const [noneMs, codeMs, pathsMs, ...casesMs] = (await sampleInTurn(calls, { rounds: 40 })).map(median);
    return CASES.map(([name, , target], at) => ({
      Step: name,
      Adds: formatMs((casesMs[at] - pathsMs) / CHAIN_LENGTH),
      "A code step": formatMs((codeMs - noneMs) / CHAIN_LENGTH),
      Ratio: `${((casesMs[at] - pathsMs) / (codeMs - noneMs)).toFixed(2)}×`,
      Target: target,
    }));
  },
};
