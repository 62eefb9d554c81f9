import { expect, test } from "vitest";
import { flowRunner } from "@/lib/engine/testing/run";

const run = flowRunner();

test("a row of scripts gives each run its own results, however often and however many at once it is run", async () => {
  const scripts = [
    "result = { n: input.n, chance: input.n % 5 ? 0 : Math.random() }",
    "if (input.n % 7) result = { ...last_output, n: last_output.n * 2 }",
    "if (input.n % 11 === 0) throw new Error('eleven'); result = { ...last_output, n: last_output.n + 1 }",
    "result = [last_output.n, last_output.chance === steps.s0.chance]",
    "result = [...last_output, input.n]",
  ];
  const steps = scripts.map((code, at) => ({ key: `s${at}`, kind: "code", config: { code } }));
  const flow = {
    runnel: 1,
    steps: [{ key: "start", kind: "trigger" }, ...steps],
    edges: steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key })),
  };
  async function check(n) {
    const { output, error, steps } = await run(flow, { ctx: { input: { n } } });
    if (n % 11) expect(output).toEqual([(n % 7 ? 2 * n : n) + 1, true, n]);
    else expect([error.step, steps.s3.status]).toEqual(["s2", "skipped"]);
  }
  for (let n = 1; n <= 100; n++) await check(n);
  await Promise.all(Array.from({ length: 100 }, (_, n) => check(n)));
});
