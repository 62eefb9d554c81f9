import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { code, get, keep, manual, script, webhook } from "../testing/flows";
import { ownGate, ownUpstream, PATIENTLY, sharedServer } from "../testing/use-server";

const server = sharedServer({ RUNNEL_MAX_JSON_VALUES: "1000", RUNNEL_MAX_IN_FLIGHT_MB: "1" });
const JSON_BODY = { "content-type": "application/json" };

test("too many values are refused from a caller, the API, another server, and a script's output and calls", async () => {
  const many = Array(1001).fill(0);
  const { call } = await server.publish(webhook({}, keep({ a: 1 })));
  const refused = await call(gzipSync(JSON.stringify(many)), { ...JSON_BODY, "content-encoding": "gzip" });
  const message = expect.stringContaining("More than 1,000 values");
  expect([refused.status, await refused.json()]).toEqual([400, { error: { code: "JSON_LIMIT", message } }]);
  expect((await call(JSON.stringify(many.slice(1)))).status).toBe(200);
  await expect(server.api.runs.start({ flow: manual(), ctx: { input: many } })).rejects.toMatchObject({ message });
  const upstream = await ownUpstream(() => ({ json: many }));
  const stores = script('await collections.create("rows", { many: Array(1001).fill(0) })');
  for (const step of [get(upstream.url), code("result = Array(1001).fill(0)"), stores])
    expect((await server.api.runs.start({ flow: manual(step) })).error).toMatchObject({ message });
});

test("a form of too many fields is refused", async () => {
  const { call } = await server.publish(webhook({}, keep({ a: 1 })));
  const part = '--b\r\ncontent-disposition: form-data; name="a"\r\n\r\n\r\n';
  for (const [body, type] of [
    ["a&".repeat(20_001), "application/x-www-form-urlencoded"],
    [`${part.repeat(20_001)}--b--`, "multipart/form-data; boundary=b"],
  ])
    expect(await (await call(body, { "content-type": type })).text()).toContain("more than 20,000 fields");
});

test("an accepted run keeps its body's room until it ends, from a webhook and from the API", async () => {
  const gate = await ownGate();
  const large = "x".repeat(600_000);
  const { call } = await server.publish(webhook({ respond: "accepted" }, get(gate.url)));
  const start = (input) => server.api.runs.start({ flow: manual(get(gate.url)), ctx: { input }, wait: false });
  await call(JSON.stringify(large));
  await start(large.slice(300_000));
  const order = [];
  const waiting = [call(JSON.stringify(large)), start(large)].map((one) => one.then(() => order.push("large")));
  for (let count = 0; count < 5; count++) expect((await call("1")).status).toBe(202);
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(7);
  order.push("opened");
  gate.open();
  await Promise.all(waiting);
  expect(order).toEqual(["opened", "large", "large"]);
});

test("an idle connection outlasts the two minutes for which Caddy keeps it", async () => {
  const { headers } = await fetch(`${server.url}/api/health`);
  expect(Number(/timeout=(\d+)/.exec(headers.get("keep-alive"))[1])).toBeGreaterThan(120);
});
