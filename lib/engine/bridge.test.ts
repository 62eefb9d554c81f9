import { expect, test } from "vitest";
import { Recorder } from "@/lib/recording/recorder";
import { ownUpstream } from "@/lib/server/testing/use-server";
import { flowRunner } from "./testing/run";
import { withBridge } from "./bridge";
import { emptyReport } from "./records";

const run = flowRunner();

test("whatever a guest asks, what was not granted fails by name and reaches no host", async () => {
  const report = emptyReport();
  const performed = [];
  const host = { call: async (_caller, { input }) => performed.push(input) };
  const reach = [
    ["host", "shop.example"],
    ["collection", "orders"],
    ["tool", "*"],
  ];
  const caller = { reach, script: {}, stats: report.stats, signal: new AbortController().signal };
  await withBridge({ host, report, recorder: new Recorder() }, caller, { end() {} }, async (call) => {
    const request = { id: 1, method: "GET", url: "https://other.example/", protocols: [] };
    const refusal = { refusal: expect.stringContaining("'other.example'") };
    expect(await call("http.request", request)).toEqual(refusal);
    expect(await call("socket.open", { ...request, headers: [] })).toEqual(refusal);
    const granted = { ...request, url: "https://shop.example/" };
    await expect(call("http.request", { ...granted, connection: "crm" })).rejects.toThrow('the connection "crm"');
    await expect(call("http.request", { ...granted, secrets: ["KEY"] })).rejects.toThrow('the secret "KEY"');
    await expect(call("collections.get", { name: "pay", id: "1" })).rejects.toThrow('the collection "pay"');
    await expect(call("collections.get", { name: "orders", id: 1 })).rejects.toThrow("id: Expected a record's id");
    await expect(call("tool.call", { name: "send" })).rejects.toThrow('the tool "send"');
    for (const name of ["model.chat", "constructor"]) await expect(call(name, null)).rejects.toThrow("not available");
    expect(performed).toEqual([]);
    await call("collections.get", { name: "orders", id: "1" });
    return {};
  });
  expect(performed).toEqual([{ name: "orders", id: "1" }]);
});

test("a key follows the request: a retry keeps it, and a fallback, another pass or another body does not", async () => {
  const api = await ownUpstream(() => ({ status: api.requests.length === 6 ? 200 : 503, json: {} }));
  const fallbacks = [{ config: { body: "spare" } }, { value: 0 }];
  const onError = { action: "fallbacks", retries: 1, retryDelayMs: 0, fallbacks };
  const pay = { key: "pay", kind: "http", config: { method: "POST", url: api.url, body: "card" }, onError };
  const each = { key: "each", kind: "loop", config: { items: [1, 1], body: { steps: [pay] } } };
  await run({ runnel: 1, steps: [{ key: "start", kind: "trigger" }, each], edges: [{ from: "start", to: "each" }] });
  const keys = api.requests.map(({ headers }) => headers["idempotency-key"]);
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 3, 5]);
});
