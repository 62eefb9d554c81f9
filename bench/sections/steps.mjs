import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";

const CHAIN_LENGTH = 20;
const LINES = Array.from({ length: 20 }, (_, at) => ({ price: at + 1, qty: 2 }));
const TOTAL = 420;
const SUM = "reduce((sum, line) => sum + line.price * line.qty, 0)";

/** A step's cost is how much longer a webhook call takes with it than without it. */
async function measureStep(server, [name, config, target]) {
  const input = { lines: LINES };
  const calls = await Promise.all([0, 1, CHAIN_LENGTH].map((length) => server.publish(Array(length).fill(config))));
  const [none, one, many] = calls.map((call, at) => () => call(input, at === 0 ? input : TOTAL));
  const isSlow = config.runtime === "v8";
  await sampleInTurn([none, one, many], { rounds: isSlow ? 2 : 40 });

  const [noneMs, manyMs] = (await sampleInTurn([none, many], { rounds: isSlow ? 5 : 40 })).map(median);
  const [restedNoneMs, restedMs] = (await sampleInTurn([none, one], { rounds: 21, pauseMs: isSlow ? 120 : 15 })).map(
    median,
  );
  return {
    Step: name,
    "Back to back": formatMs((manyMs - noneMs) / CHAIN_LENGTH),
    "After a pause": formatMs(restedMs - restedNoneMs),
    Target: target,
  };
}

const section = (about, cases) => ({
  about,
  async measure(server) {
    const rows = [];
    for (const entry of cases) rows.push(await measureStep(server, entry));
    return rows;
  },
});

export const steps = section("median server time for a step that totals 20 lines, on fresh state each time", [
  ["JavaScript", { code: `result = input.lines.${SUM}` }, "1 ms"],
  [
    "TypeScript",
    { language: "typescript", code: `result = (input.lines as { price: number; qty: number }[]).${SUM}` },
    "1 ms",
  ],
  [
    "Python",
    { language: "python", code: 'result = sum(line["price"] * line["qty"] for line in input["lines"])' },
    "6 ms",
  ],
  ["JavaScript on v8", { runtime: "v8", code: `result = input.lines.${SUM}` }, ""],
]);

const WITH_ZOD = `import { z } from "zod"\nresult = z.number().parse(input.lines.${SUM})`;
const WITH_LODASH = 'import _ from "lodash"\nresult = _.sumBy(input.lines, (line) => line.price * line.qty)';

export const libraries = section("the same, for a step that imports a library", [
  ["zod", { code: WITH_ZOD }, "3 ms"],
  ["lodash", { code: WITH_LODASH }, "3 ms"],
  ["zod on v8", { runtime: "v8", code: WITH_ZOD }, ""],
  ["lodash on v8", { runtime: "v8", code: WITH_LODASH }, ""],
]);
