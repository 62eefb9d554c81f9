import { expect, test } from "vitest";
import { scopeSeenBy } from "@/lib/engine/seen";
import { collect, keep, manual, step, webhook } from "@/lib/server/testing/flows";
import { sharedServer } from "@/lib/server/testing/use-server";

const server = sharedServer();
const append = (key, lists, values?) => step(key, "set-state", { append: lists, values });
const repeat = (condition, ...steps) =>
  step("pages", "loop", {
    while: condition,
    body: { steps, edges: steps.slice(1).map(({ key }, at) => ({ from: steps[at].key, to: key })) },
  });
const run = (flow, input?) => server.api.runs.start({ flow, ctx: { input } });

test("branches both add to a list, and a later value replaces it", async () => {
  const steps = [
    append("a", { all: [1], reset: [1] }),
    append("b", { all: [2] }),
    append("c", { all: [3], reset: [3] }, { reset: [0] }),
  ];
  const edges = ["start>a", "start>b", "a>c", "b>c"].map((edge) => ({ from: edge.split(">")[0], to: edge.at(-1) }));
  expect((await run({ ...manual(...steps), edges })).state).toEqual({ all: [1, 2, 3], reset: [0, 3] });
});

test("what is not a list is refused by name", async () => {
  expect((await run(manual(append("a", { all: "{{input}}" })), { id: 1 })).error.message).toMatch(/"all".*list/);
  expect((await run(manual(keep({ all: 5 }), append("a", { all: [1] })))).error.message).toContain(
    "state.all is not a list",
  );
});

test("a pass records only what it adds, and still shows what it saw", async () => {
  const page = Array.from({ length: 20 }, (_, id) => id);
  const { id, state, steps } = await run(manual(repeat("index < 199", append("add", { all: "{{input}}" }))), page);
  expect(state.all).toHaveLength(4000);
  expect(JSON.stringify(steps.pages.passes).length).toBeLessThan(200 * 600);

  const stored = await server.api.runs.get(id, { passes: false });
  const pages = { ...stored.steps.pages, passes: [await server.api.runs.pass(id, "pages", [3])] };
  expect(scopeSeenBy(stored.flow, stored.ctx, { ...stored.steps, pages }, "add", [3]).state.all).toEqual([
    ...page,
    ...page,
    ...page,
  ]);
});

test("a list that is set anew on the way is seen as it was in each pass, and the run replays the same", async () => {
  const body = {
    steps: [
      append("add", { all: ["{{index}}"] }),
      step("full", "condition", { expression: "index === 2" }),
      keep({ all: [] }),
    ],
    edges: [
      { from: "add", to: "full" },
      { from: "full", to: "keep", port: "true" },
    ],
  };
  const { id, call } = await server.publish(webhook({}, step("pages", "loop", { while: "index < 5", body })));
  const { flow, ctx, steps, state } = await server.api.runs.get((await call("{}")).headers.get("x-runnel-run-id"));
  const seen = [1, 2, 3, 4, 5].map((index) => scopeSeenBy(flow, ctx, steps, "add", [index]).state.all);
  expect([...seen, state.all]).toEqual([[0], [0, 1], [], [3], [3, 4], [3, 4, 5]]);
  expect((await collect(server.api.replay.runs(id)))[1].verdict).toBe("same");
});
