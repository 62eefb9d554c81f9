import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./scene.mjs";

const script = (key, code) => ({ key, kind: "code", config: { code } });
const http = (key, method, url) => ({ key, kind: "http", config: { method, url } });
const keep = (key, all) => ({ key, kind: "set-state", config: { values: { all } } });

function repeat(condition, ...steps) {
  const edges = steps.slice(1).map(({ key }, at) => ({ from: steps[at].key, to: key }));
  return { kind: "loop", config: { while: condition, maxIterations: 5000, body: { steps, edges } } };
}

async function accept(server, steps) {
  const { path } = await server.deploy(steps, { respond: "accepted" });
  return JSON.parse(await server.send("POST", path, "{}")).data.id;
}

async function outputOf(server, id) {
  await until(async () => (await server.api("GET", "/runs"))[0].finishedAt);
  return (await server.api("GET", `/runs/${id}?passes=false`)).output;
}

async function costOf({ server, stallMs, peakMib }, steps, expected) {
  const delay = await stallMs(async () => assert.equal(await outputOf(server, await accept(server, steps)), expected));
  return { "Peak memory, MiB": [peakMib(), 450], "Longest delay, ms": [delay, 500] };
}

export async function gather(stage) {
  const { url } = stage.route((_call, page) =>
    Array.from({ length: 20 }, (_, at) => ({ id: page * 20 + at, note: randomBytes(24).toString("hex") })),
  );
  const loop = repeat(
    "last_output < 200",
    http("get", "GET", url),
    script("join", "result = state.all.concat(last_output)"),
    keep("keep", "{{last_output}}"),
    script("count", "result = index + 1"),
  );
  const cost = await costOf(stage, [keep("first", []), loop, { code: "result = state.all.length" }], 4000);
  return { "Disk, MiB": [stage.diskMib(), 25], ...cost };
}

export const pages = (count) => (stage) => {
  const { url } = stage.route(() => ({ filler: randomBytes(500_000).toString("hex") }));
  const loop = repeat(`last_output < ${count}`, http("get", "GET", url), script("count", "result = index + 1"));
  return costOf(stage, [loop, { code: "result = last_output.length" }], count);
};

/** The loop takes from a queue until a deadline, and the server comes back after it. */
export async function resume({ server, route }) {
  const queue = route((_call, count) => sleep(200, count));
  const id = await accept(server, [
    script("end", "result = Date.now() + 4000"),
    repeat("Date.now() < steps.end", http("pop", "POST", queue.url)),
    { code: "result = last_output.length" },
  ]);
  await until(() => queue.calls.length > 6);
  const finished = queue.calls.length - 1;
  await server.restart(() => sleep(4000), "SIGKILL");
  return { "Passes lost": [Math.max(0, finished - (await outputOf(server, id))), 0] };
}

export async function resend({ server, route }) {
  const [bank, carrier] = [route(), route((_call, count) => (count === 1 ? new Promise(() => {}) : null))];
  const steps = [http("charge", "POST", bank.url), http("ship", "GET", carrier.url)];
  const { path } = await server.deploy(steps, { dedupeKey: "{{input.id}}" });
  const deliver = () => server.send("POST", path, '{"id":1}');
  const dropped = assert.rejects(deliver());
  await until(() => carrier.calls.length === 1);
  await server.restart(() => dropped, "SIGKILL");
  await until(async () => (await server.api("GET", "/runs"))[0].finishedAt);
  await deliver();
  assert.equal(carrier.calls.length, 2);
  return { "Keys of the charge": [new Set(bank.calls.map(({ headers }) => headers["idempotency-key"])).size, 1] };
}
