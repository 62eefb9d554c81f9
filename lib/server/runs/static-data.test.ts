import { expect, test } from "vitest";
import { onEachDatabase } from "../testing/each-database";
import { code, get, step, webhook } from "../testing/flows";
import { ownGate, ownUpstream, PATIENTLY } from "../testing/use-server";
import { copiedValues } from "./run-values";
import { createStaticData } from "./static-data";

const n8n = (key, source) => code(`const data = $getWorkflowStaticData("global")\n${source}`, { style: "n8n" }, key);
const move = n8n("move", "const since = data.since ?? 0\ndata.since = $json.to\nreturn { since }");
const look = n8n("look", `return { was: $("move").first().json.since, is: data.since }`);

onEachDatabase((server) => {
  async function publish(...steps) {
    const { id, call } = await server.publish(webhook({}, ...steps));
    return {
      run: async (to) => (await call(JSON.stringify({ to }))).headers.get("x-runnel-run-id"),
      stored: async () => (await server.api.flows.store(id)).data.map(({ value }) => value),
    };
  }

  test("a failed run moves no cursor, and its retry does", async () => {
    let status = 503;
    const { url } = await ownUpstream(() => ({ status, json: {} }));
    const { run, stored } = await publish(move, get(url), look);
    const [first, second] = [await run(5), await run(7)];
    expect(await stored()).toEqual([]);
    status = 200;
    expect((await server.api.runs.retry(second)).output).toMatchObject([{ json: { was: 0, is: 7 } }]);
    expect(await stored()).toEqual([{ since: 7 }]);

    const late = await server.api.runs.retry(first);
    expect([late.status, late.steps.move.warnings]).toEqual(["succeeded", [expect.stringContaining('saved "since"')]]);
    expect(await stored()).toEqual([{ since: 7 }]);
  });

  test("a change outlasts a wait, and is saved only at the end", async () => {
    const gate = await ownGate();
    const { run, stored } = await publish(move, step("ask", "callback"), get(gate.url), look);
    const id = await run(3);
    await expect.poll(async () => (await server.api.runs.get(id)).status, PATIENTLY).toBe("waiting");
    await server.api.waits.answer(id, { step: "ask", answer: {} });
    await expect.poll(() => gate.requests.length, PATIENTLY).toBe(1);
    expect(await stored()).toEqual([]);
    gate.open();
    await expect.poll(stored, PATIENTLY).toEqual([{ since: 3 }]);
  });
});

test("a step that starts again does not find its own change, and two at once cannot change one field", async () => {
  const { forSteps: data } = createStaticData(() => copiedValues());
  await data.change("k", {}, { a: 1 }, "first");
  await data.change("k", {}, { b: 1 }, "second");
  expect(await data.get("k", "third")).toEqual({ a: 1, b: 1 });
  expect(await data.get("k", "second")).toEqual({ a: 1 });
  await expect(data.change("k", {}, { a: 2 }, "third")).rejects.toThrow('changed "a"');
});
