import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { createEgress } from "../../outside/egress";
import { PATIENTLY } from "../../testing/use-server";
import { openGateway } from "./gateway";
import { providerUrl } from "./model-call";

const KEY = "sk-provider-key";
const STREAM = { "content-type": "text/event-stream" };
const events = (...all) => all.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join("");

async function listen(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void (server.close(), server.closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}`;
}

/** A gateway in front of a provider that `answer` plays. */
async function setUp(answer, allowPrivateHosts = ["127.0.0.1"], credentials = () => ({})) {
  const [seen, recorded] = [[], []];
  const baseUrl = await listen(async (incoming, outgoing) => {
    seen.push({ url: incoming.url, headers: incoming.headers, body: await text(incoming), outgoing });
    answer(outgoing);
  });
  const limits = { ...DEFAULT_SIZE_LIMITS, requestBytes: 10_000, responseBytes: 10_000 };
  const egress = createEgress({ allowPrivateHosts, limits });
  onTestFinished(egress.close);
  const gateway = openGateway({
    models: { connection: "models", api: "openai-chat", names: ["small", "large"], default: "small" },
    egress,
    authorise: async () => ({
      baseUrl,
      headers: { "x-api-key": KEY },
      mask: (said) => said.replaceAll(KEY, "***"),
      ...credentials(),
    }),
    record: (used) => recorded.push(used),
  });
  const url = await listen(gateway.listener);
  const call = (path, body, headers = { authorization: `Bearer ${gateway.token}` }) =>
    fetch(url + path, { method: body ? "POST" : "GET", headers, body: body?.trim ? body : JSON.stringify(body) });
  return { gateway, call, seen, recorded };
}

test("a call goes on with the connection's key in place of the token, and with the default model", async () => {
  const { gateway, call, seen, recorded } = await setUp((outgoing) =>
    outgoing
      .writeHead(200, { "content-type": "application/json", "openai-organization": "acme" })
      .end('{"usage": {"prompt_tokens": 7, "completion_tokens": 2}}'),
  );
  const headers = { authorization: `Bearer ${gateway.token}`, "openai-project": "other", "openai-beta": "new" };
  const response = await call("/v1/chat/completions?x=1", '{"seed": 9007199254740993}', headers);
  expect(await response.json()).toEqual({ usage: { prompt_tokens: 7, completion_tokens: 2 } });
  expect(response.headers.has("openai-organization")).toBe(false);
  expect(seen).toMatchObject([
    {
      url: "/v1/chat/completions",
      headers: { "x-api-key": KEY, "openai-beta": "new" },
      body: '{"seed":9007199254740993,"model":"small"}',
    },
  ]);
  expect(JSON.stringify(seen[0].headers)).not.toMatch(/runnel-|other/);
  expect(recorded).toEqual([{ model: "small", inputTokens: 7, outputTokens: 2 }]);
  expect((await (await call("/v1/models")).json()).data.map(({ id }) => id)).toEqual(["small", "large"]);
});

test.each([
  ["/chat/completions", [{ usage: null }, { usage: { prompt_tokens: 30, completion_tokens: 5 } }]],
  ["/responses", [{ response: { usage: null } }, { response: { usage: { input_tokens: 30, output_tokens: 5 } } }]],
  [
    "/messages",
    [
      { message: { usage: { input_tokens: 10, cache_read_input_tokens: 20, output_tokens: 1 } } },
      { usage: { input_tokens: null, output_tokens: 5 } },
    ],
  ],
])("a stream of %s arrives as it is written, and its tokens are counted", async (endpoint, [first, last]) => {
  const { call, seen, recorded } = await setUp((outgoing) => outgoing.writeHead(200, STREAM).write(events(first)));
  const response = await call(`/v1${endpoint}`, {
    model: "large",
    stream: true,
    ...(endpoint === "/chat/completions" && { stream_options: { include_usage: true } }),
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toBe(events(first));
  seen[0].outgoing.end(events(last));
  expect((await reader.read()).value).toBe(events(last));
  expect((await reader.read()).done).toBe(true);
  expect(recorded).toEqual([{ model: "large", inputTokens: 30, outputTokens: 5 }]);
  expect(seen[0].body.includes('"include_usage":true')).toBe(endpoint === "/chat/completions");
});

test("a client that did not ask for a stream's tokens gets no chunk without choices", async () => {
  const said = events({ choices: [{ delta: { content: '"usage"' } }], usage: null });
  const counts = events({ choices: [], usage: { prompt_tokens: 3, completion_tokens: 1 } });
  const { call, recorded } = await setUp((outgoing) => outgoing.writeHead(200, STREAM).end(said + counts));
  expect(await (await call("/v1/chat/completions", { stream: true })).text()).toBe(said);
  expect(recorded).toEqual([{ model: "small", inputTokens: 3, outputTokens: 1 }]);
});

test("closing ends the token, breaks off a stream, and counts what it had reported", async () => {
  const opening = events({ message: { usage: { input_tokens: 12, output_tokens: 1 } } });
  const { gateway, call, seen, recorded } = await setUp((outgoing) => outgoing.writeHead(200, STREAM).write(opening));
  const response = await call("/v1/messages", { stream: true }, { "x-api-key": gateway.token });
  const hungUp = once(seen[0].outgoing, "close");
  await gateway.close();
  expect(recorded).toEqual([{ model: "small", inputTokens: 12, outputTokens: 1 }]);
  await expect(response.text()).rejects.toThrow();
  await hungUp;
  expect((await call("/v1/messages", {})).status).toBe(401);
});

test("what a step may not ask never reaches the provider", async () => {
  const { call, seen } = await setUp((outgoing) => outgoing.end());
  for (const [asked, status, words] of [
    [["/v1/messages", {}, {}], 401, "not the token of the running step"],
    [["/v1/models", undefined, { "x-api-key": "runnel-other" }], 401, "not the token"],
    [["/v1/files", {}], 404, "POST /v1/chat/completions"],
    [["/v1/responses", { model: "huge" }], 400, `"huge" is not in this project's list: small, large`],
    [["/v1/responses", { background: true }], 400, "outlive the step"],
    [["/v1/responses", "{model"], 400, "not valid JSON"],
    [["/v1/responses", []], 400, "must be a JSON object"],
    [["/v1/responses", { input: "x".repeat(10_000) }], 413, "larger than the limit"],
  ]) {
    const response = await call(...asked);
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
  }
  expect(seen).toEqual([]);
});

test("a step has a limit on its calls at once", async () => {
  const { call, seen } = await setUp(() => {});
  const held = Array.from({ length: 16 }, () => call("/v1/responses", {}));
  await expect.poll(() => seen.length, PATIENTLY).toBe(16);
  expect((await call("/v1/responses", {})).status).toBe(429);
  for (const { outgoing } of seen) outgoing.end();
  expect((await Promise.all(held)).map(({ status }) => status)).toEqual(Array(16).fill(200));
});

test("a key that the provider repeats is hidden, even when it comes in two pieces", async () => {
  const { call, seen } = await setUp((outgoing) => outgoing.writeHead(401, STREAM).write(`: hello\ndata: sk-prov`));
  const response = await call("/v1/responses", {});
  seen[0].outgoing.end("ider-key is wrong\n\n");
  expect([response.status, await response.text()]).toEqual([401, ": hello\ndata: *** is wrong\n\n"]);
});

test("an OAuth token that the provider refuses is renewed once", async () => {
  let issued = 1;
  const credentials = () => ({ headers: { authorization: `Bearer ${issued}` }, expire: () => issued++ });
  const { call, seen } = await setUp((outgoing) => outgoing.writeHead(401).end(), undefined, credentials);
  expect((await call("/v1/responses", {})).status).toBe(401);
  expect(seen.map(({ headers }) => headers.authorization)).toEqual(["Bearer 1", "Bearer 2"]);
});

test.each([
  ["a redirect", (outgoing) => outgoing.writeHead(307, { location: "/elsewhere" }).end(), undefined, 1],
  ["larger than the limit", (outgoing) => outgoing.end("x".repeat(10_001)), undefined, 1],
  ["closed before the response was complete", (outgoing) => outgoing.destroy(), undefined, 1],
  ["not a public address", (outgoing) => outgoing.end(), [], 0],
])("a provider's fault is a 502 that says: %s", async (words, answer, allowPrivateHosts, requests) => {
  const { call, seen } = await setUp(answer, allowPrivateHosts);
  const response = await call("/v1/responses", {});
  expect([response.status, (await response.json()).error.message]).toEqual([502, expect.stringContaining(words)]);
  expect(seen).toHaveLength(requests);
});

test.each([
  ["https://a.example", "/responses", "https://a.example/v1/responses"],
  ["https://a.example/v1/", "/responses", "https://a.example/v1/responses"],
  ["https://a.example/v2/openai?api-version=1", "/embeddings", "https://a.example/v2/openai/embeddings?api-version=1"],
  ["https://a.example/anthropic", "/messages", "https://a.example/anthropic/v1/messages"],
  ["https://a.example/v1", "/messages", "https://a.example/v1/messages"],
])("the base address %s and %s make %s", (baseUrl, endpoint, url) => {
  expect(providerUrl(baseUrl, endpoint).href).toBe(url);
});
