import { expect, test } from "vitest";
import { graph } from "@/lib/editor/testing/flows";
import { loadFlow } from "@/lib/engine/load-flow";
import { flowRunner } from "@/lib/engine/testing/run";
import { validateFlow } from "@/lib/engine/validate";

const run = flowRunner();
const fileOf = (cases, rest = {}) => ({
  runnel: 1,
  ...graph(["start", { key: "pick", kind: "switch", config: { cases }, ...rest }], "start>pick"),
});
const BROKEN = { port: "broken", when: "input.a.b" };

test("the first case that holds wins, later ones are not tried, and the previous output passes on", async () => {
  const { steps } = await run(fileOf([{ port: "Über 9 (€)", when: "input.n > 9" }, BROKEN]), {
    ctx: { input: { n: 10 } },
  });
  expect(steps.pick).toMatchObject({ status: "succeeded", port: "Über 9 (€)", output: { n: 10 } });
});

test("a case that throws is named, and a step told to continue leaves by otherwise", async () => {
  const ctx = { input: {} };
  expect((await run(fileOf([BROKEN]), { ctx })).error.message).toMatch(/^Case "broken": .*TypeError/);
  expect((await run(fileOf([BROKEN], { onError: { action: "continue" } }), { ctx })).steps.pick.port).toBe("otherwise");
});

test("a fallback cannot leave by a port that the step lacks", async () => {
  const onError = { action: "fallbacks", fallbacks: [{ config: { cases: [{ port: "other", when: "true" }] } }] };
  expect((await run(fileOf([BROKEN], { onError }), { ctx: { input: {} } })).status).toBe("failed");
});

test.each([
  [[BROKEN, BROKEN], 'Two cases are named "broken"'],
  [[{ port: "error", when: "true" }], 'already has a port "error"'],
  [[{ port: "otherwise", when: "true" }], 'already has a port "otherwise"'],
  [[{ port: "blank" }], 'Case "blank": Write its condition'],
])("%j is an error", (cases, message) => {
  expect(validateFlow(loadFlow(fileOf(cases))).errors).toMatchObject([{ message: expect.stringContaining(message) }]);
});
