import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { MODEL_APIS } from "@/lib/flow/model-apis";
import { collect, manual, script, step, webhook } from "../../testing/flows";
import { startModel } from "../../testing/model-stand-in";
import { startUpstream } from "../../testing/upstream";
import { ownFolder, ownProcess, PATIENTLY, sharedServer } from "../../testing/use-server";
import { postJson, reached } from "../../testing/waits";

const server = sharedServer();
const model = await startModel();
const shop = await startUpstream(({ query }) =>
  query.id === "0" ? { status: 500, body: "Down" } : { json: { seen: query.id } },
);
afterAll(() => [model, shop].forEach(({ close }) => close()));

const KEY = "model-key-4f9a2c7e1b";
const parameters = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
const schema = { type: "object", properties: { label: { enum: ["billing", "other"] } }, required: ["label"] };

async function setUp({ connections, tools }) {
  await connections.create({ name: "model", baseUrl: model.url, auth: { type: "header", name: "x-key", value: KEY } });
  const config = { url: `${shop.url}/?id={{input.id}}` };
  for (const name of ["order", "refund"])
    await tools.create({ name, type: "http", config, parameters, description: `Does ${name}` });
}
beforeAll(() => setUp(server.api));

const agent = (config = {}, key = "agent") =>
  step(key, "agent", { connection: "model", model: "small", prompt: "Hello", ...config });
function run(config, ...moves) {
  model.play(...moves);
  shop.requests.length = 0;
  return server.api.runs.start({ flow: manual(agent(config)) });
}
const asked = (at = -1) => model.requests.at(at).text;
const ids = () => shop.requests.map(({ query }) => query.id);

describe.each(MODEL_APIS)("%s", (api) => {
  test("carries instructions, files, tools and their results, and counts the tokens", async () => {
    const files = [
      { filename: "a.png", contentType: "application/octet-stream", base64: "iVBORw0KGgo=" },
      { filename: "b.pdf", contentType: "application/pdf", base64: "JVBERi0xLjQ=" },
    ];
    const config = { api, system: "Be brief", tools: ["order"], files, temperature: 0.5, maxTokens: 77 };
    const { id, output } = await run(
      config,
      { calls: [["order", '{"id": 9007199254740993}']] },
      { text: "On its way" },
    );
    expect(output).toBe("On its way");
    expect(ids()).toEqual(["9007199254740993"]);
    for (const part of ["Be brief", "Does order", "iVBORw0KGgo=", "image/png", "JVBERi0xLjQ=", ":0.5", ":77"])
      expect(asked(0)).toContain(part);
    expect(asked()).toContain('{\\"seen\\":\\"9007199254740993\\"}');
    const { headers } = model.requests[0];
    expect([headers["x-key"], headers.authorization, headers["x-api-key"]]).toEqual([KEY, undefined, undefined]);
    expect((await server.api.usage({ runId: id })).models).toEqual([
      { model: "small", inputTokens: 22, outputTokens: 8 },
    ]);
  });

  test.each([
    [{ text: "The total is 1", ending: "cut" }, /cut off.*"(length|max_\w*tokens)"/],
    [{ ending: "refused" }, /refused.*(cannot help|"refusal")/],
    [{ ending: "error" }, /overloaded/],
    [{ raw: { status: 401, json: { error: { message: `Bad key ${KEY}` } } } }, /401.*Bad key \*\*\*/],
    [{ raw: { body: "<html>Welcome</html>" } }, /did not answer with.*Welcome/],
  ])("fails on %j", async (move, message) => {
    expect((await run({ api }, move)).error.message).toMatch(message);
  });
});

test("a reply off its schema is told its fault once", async () => {
  expect(
    (await run({ schema }, { text: '{"label": "x"}' }, { text: '```json\n{"label": "other"}\n```' })).output,
  ).toEqual({ label: "other" });
  expect(asked()).toMatch(/does not match the schema. label: .*billing/);
  expect((await run({ schema }, { text: "Sure!" }, { text: "{}" })).error.message).toMatch(/does not match.*"label"/);
  expect(model.requests).toHaveLength(2);
  await expect(run({ schema: { label: "billing" } })).rejects.toThrow("not a JSON Schema");
});

test("a setting that the server refuses is left out or renamed", async () => {
  const refuse = (error) => ({ raw: { status: 400, json: { error } } });
  const moves = [
    refuse("'response_format.type' must be 'json_schema' or 'text'"),
    refuse("Use 'max_completion_tokens' instead."),
  ];
  expect((await run({ json: true, maxTokens: 9 }, ...moves, { text: "[1]" })).output).toEqual([1]);
  expect(Object.keys(JSON.parse(asked())).sort()).toEqual(["max_completion_tokens", "messages", "model"]);
});

test("a call's signature goes back to the model, and its reasoning too unless that is refused", async () => {
  const signed = { extra_content: { google: { thought_signature: "c2ln" } } };
  const call = { id: "a", function: { name: "order", arguments: '{"id": 1}' }, ...signed };
  const message = { reasoning: "Look it up", tool_calls: [call] };
  const refusal = { raw: { status: 400, json: { error: { message: "property 'reasoning_content' is unsupported" } } } };
  const calling = { raw: { json: { choices: [{ message, finish_reason: "tool_calls" }] } } };
  expect((await run({ tools: ["order"] }, calling, refusal, { text: "Found" })).output).toBe("Found");
  const [refused, taken] = [1, 2].map((at) => JSON.parse(asked(at)).messages[1]);
  expect(taken.tool_calls).toMatchObject([signed]);
  expect(refused).toEqual({ ...taken, reasoning_content: "Look it up" });
  expect((await run({ tools: ["order"] }, calling, refusal)).error.message).toContain("is unsupported");
  expect(model.requests).toHaveLength(3);
});

test("a tool's schema is given what OpenAI asks of every object and list", async () => {
  const tool = { type: "http", config: { url: shop.url } };
  const listed = (list) => ({ type: "object", properties: { type: list } });
  await server.api.tools.create({ ...tool, name: "bare", parameters: { type: "object" } });
  await server.api.tools.create({ ...tool, name: "list", parameters: listed({ type: "array" }) });
  await run({ tools: ["bare", "list"] }, { text: "Hello" });
  expect(JSON.parse(asked()).tools.map((one) => one.function.parameters)).toEqual([
    { type: "object", properties: {} },
    listed({ type: "array", items: {} }),
  ]);
});

test("a call that is not granted or not valid is not run, and the model hears of that and of a tool's error", async () => {
  const calls = [
    ["refund", '{"id": 1}'],
    ["order", '{"id": "two"}'],
    ["order", '{"id": '],
    ["order", '{"id": 0}'],
  ];
  expect((await run({ tools: ["order"] }, { calls }, { text: "Sorry" })).output).toBe("Sorry");
  expect(ids()).toEqual(["0"]);
  expect(
    JSON.parse(asked())
      .messages.slice(-4)
      .map(({ content }) => content),
  ).toEqual(
    [/no tool "refund".*order/, /not run.*id: .*integer/, /not valid JSON/, /500: Down/].map((one) =>
      expect.stringMatching(one),
    ),
  );
  expect((await run({ tools: ["order"], maxTurns: 2 }, { calls: [["order", '{"id": 1}']] })).error.message).toContain(
    "turn 2",
  );
  expect([model.requests.length, ids()]).toEqual([2, ["1"]]);
});

test("a script's arguments are checked too", async () => {
  const flow = manual(script("await order({ id: 1 }); await order({})", { tools: ["order"] }));
  expect((await server.api.runs.start({ flow })).error.message).toMatch(/"order" are not valid.*"id"/);
});

test("a connection's operation is a tool", async () => {
  const get = {
    operationId: "orders.get",
    summary: "Find one",
    parameters: [{ name: "id", in: "query", required: true, schema: { type: "integer" } }],
  };
  await server.api.connections.create({
    name: "shop",
    baseUrl: shop.url,
    openapi: { openapi: "3.0.0", info: {}, paths: { "/": { get } } },
  });
  for (const tool of ["shop.orders.get", "shop.*"]) {
    await run({ tools: [tool] }, { calls: [["shop_orders_get", '{"params": {"id": 5}}']] }, { text: "Found" });
    expect([asked(0).includes("Find one"), ids()]).toEqual([true, ["5"]]);
  }
});

test("each call under askBefore waits for its own approval, and nothing is repeated, even by a retry", async () => {
  const { runs, waits } = server.api;
  const refund = (id) => ["refund", `{"id": ${id}}`];
  const down = { raw: { status: 500, body: "Down" } };
  model.play({ calls: [["order", '{"id": 0}'], refund(1), refund(2)] }, down, { calls: [refund(3)] }, { text: "Done" });
  shop.requests.length = 0;
  const flow = manual(agent({ tools: ["order", "refund"], askBefore: ["refund"] }));
  const { id } = await runs.start({ flow, wait: false });
  const asking = async (runId, n) =>
    (
      await reached(server.api, runId, {
        status: "waiting",
        waits: [{ question: { message: expect.stringContaining(`"id": ${n}`) } }],
      })
    ).waits[0];
  const answer = (runId, { since }, approved, values) =>
    waits.answer(runId, { step: "agent", since, answer: { approved, values } });

  const first = await asking(id, 1);
  await answer(id, first, false, { reason: "Too old" });
  const second = await asking(id, 2);
  await expect(answer(id, first, true)).rejects.toThrow("already been answered");
  await answer(id, second, true);
  await reached(server.api, id, { status: "failed" });
  expect(asked()).toContain("rejected this call: Too old");

  const again = await runs.retry(id, { wait: false });
  await answer(again.id, await asking(again.id, 3), true);
  await reached(server.api, again.id, { output: "Done" });
  expect([model.requests.length, ids()]).toEqual([4, ["0", "2", "3"]]);
  await expect(run({ tools: ["refund"], askBefore: ["refnud"] })).rejects.toThrow("not one of this step's tools");
});

test("a session keeps its latest exchanges, apart from others and from tests, and replays with no request", async () => {
  const { flows, runs } = server.api;
  model.play({ text: "Noted" });
  const { id } = await flows.create(
    webhook({ path: "talk" }, agent({ session: "{{input.who}}", prompt: "{{input.say}}", tools: ["order"] })),
  );
  await flows.publish(id);
  const say = (who, text) => postJson(`${server.url}/hooks/talk`, { who, say: text });
  const prompts = () => JSON.parse(asked()).messages.flatMap(({ role, content }) => (role === "user" ? content : []));
  for (let n = 0; n < 22; n++) await say("a", `${n}`);
  expect(prompts()).toEqual(Array.from({ length: 21 }, (_, at) => `${at + 1}`));
  await say("b", "other");
  expect(prompts()).toEqual(["other"]);
  await runs.start({ flowId: id, ctx: { input: { who: "a", say: "test" } } });
  expect(prompts()).toEqual(["test"]);

  const count = model.requests.length;
  const replayed = await collect(server.api.replay.runs(id, { limit: 3 }));
  expect(JSON.stringify(replayed).match(/"verdict":"\w+"/g)).toEqual(Array(3).fill('"verdict":"same"'));
  expect((await say(null, "who?")).status).toBe(500);
  expect(model.requests).toHaveLength(count);
});

test("a server that is killed after the first tool call repeats neither that call nor the model's turn", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder() };
  const first = await ownProcess(environment);
  await setUp(first.api);
  shop.requests.length = 0;
  model.play({ calls: [["order", '{"id": 7}']] }, () => new Promise(() => {}), { text: "Found" });
  const { id } = await first.api.runs.start({ flow: manual(agent({ tools: ["order"] })), wait: false });
  await expect.poll(() => model.requests.length, PATIENTLY).toBe(2);
  await first.stop("SIGKILL");
  await reached((await ownProcess(environment)).api, id, { output: "Found" });
  expect([model.requests.length, asked(2), ids()]).toEqual([3, asked(1), ["7"]]);
});
