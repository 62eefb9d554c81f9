/** @module-tag long */
import { once } from "node:events";
import { get as httpGet } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { collect, keep, loop, manual, step } from "../../testing/flows";
import { TEST_TOKEN } from "../../testing/people";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer({ RUNNEL_MAX_IN_FLIGHT_MB: "4" });

const handOn = (count) => manual(...Array.from({ length: count }, (_, at) => keep({ n: at }, `s${at}`)));

async function runOn(flow, input) {
  const events = await collect(server.api.runs.stream({ flow, ctx: { input } }, { brief: true }));
  return events.at(-1).run;
}

/** Gets the head of the answer, and reads no more. */
async function leaveUnread(id) {
  const request = httpGet(`${server.url}/api/v1/runs/${id}`, { headers: { authorization: `Bearer ${TEST_TOKEN}` } });
  onTestFinished(() => void request.destroy());
  return (await once(request, "response"))[0];
}

test("a brief run names each large output once, and a step is read by itself, with secrets masked", async () => {
  const secret = "sk-live-4f9a8b7c6d5e4f3a2b1c";
  await server.api.secrets.create({ name: "KEY", value: secret, hosts: [] });
  const input = { text: "x".repeat(300_000), secret };
  const each = loop("each", ["{{input.secret}}"], keep({ n: 2 }, "inner"));
  const flow = manual(keep({ n: 1 }, "same"), step("small", "code", { code: "result = 1" }), each);
  const { id, steps } = await runOn(flow, input);
  const left = { output: null, outputIn: "start" };
  expect(steps).toMatchObject({ start: left, same: left, small: { output: 1 } });
  expect((await server.api.runs.get(id, { brief: true, passes: false })).steps).toEqual(steps);

  const whole = await server.api.runs.get(id);
  expect(whole.steps.same.output).toEqual({ ...input, secret: "***" });
  expect(whole.steps.each.passes).toMatchObject([{ index: 0, steps: { inner: { output: "***" } } }]);
  expect(await server.api.runs.step(id, "same")).toEqual(whole.steps.same);
  await expect(server.api.runs.step(id, "constructor")).rejects.toMatchObject({ status: 404 });
});

test("unread answers of one run share a copy, and those of other runs wait for room", async () => {
  const ids = [];
  for (const letter of "abc") {
    const { id } = await server.api.runs.start({
      flow: handOn(30),
      ctx: { input: letter.repeat(1_100_000) },
      wait: false,
    });
    await collect(server.api.runs.events(id, { brief: true }));
    ids.push(id);
  }
  const small = await runOn(handOn(1), 1);
  const same = await Promise.all(Array.from({ length: 6 }, () => leaveUnread(ids[0])));
  const second = await leaveUnread(ids[1]);
  expect([...same, second].map(({ statusCode }) => statusCode)).toEqual(Array(7).fill(200));

  const order = [];
  const third = server.api.runs.step(ids[2], "s29").finally(() => order.push("read"));
  for (let count = 0; count < 3; count++) expect((await server.api.runs.get(small.id)).output).toBe(1);
  order.push("left");
  second.destroy();
  expect((await third).output).toHaveLength(1_100_000);
  expect(order).toEqual(["left", "read"]);
});
