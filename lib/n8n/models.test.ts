import { expect, test } from "vitest";
import { entryWithConnection } from "@/lib/editor/imported-connection";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { ai, attach, node, rows, runImported, script, START, workflow } from "./testing/workflows";

const server = sharedServer();
const STOCK = rows("Stock", [{ sku: "b1" }, { sku: "A2" }]);
let count = 0;

/** A provider whose `reply` gives a message, or its text. `credentials` name its connection. */
async function provider(reply) {
  const { url, requests } = await ownUpstream(({ text }) => {
    const given = reply(JSON.parse(text).messages);
    const message = { role: "assistant", ...(typeof given === "string" ? { content: given } : given) };
    return { json: { choices: [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }] } };
  });
  const name = `models${++count}`;
  await server.api.connections.create({ name, baseUrl: url, auth: { type: "bearer", token: "a-test-token" } });
  const credentials = { credentials: { openAiApi: { name } } };
  const model = node("Model", ai("lmChatOpenAi"), 1.2, { model: { __rl: true, value: "small" } }, credentials);
  return { model, credentials, asked: () => requests.map(({ text }) => JSON.parse(text)) };
}

test("an agent is asked for each item, with its model and its parser", async () => {
  const { model, asked } = await provider((messages) => JSON.stringify({ asked: messages.at(-1).content }));
  const source = workflow([START, STOCK, node("It", ai("agent"), 1.7, { text: "=Name {{ $json.sku }}" })]);
  const parser = node("Parser", ai("outputParserStructured"), 1.2, { jsonSchemaExample: '{"asked": "x"}' });
  const { run, itemsOf } = await runImported(
    server,
    attach(source, "It", { languageModel: model, outputParser: parser }),
  );
  expect(run.error).toBeNull();
  expect(itemsOf("It")).toEqual([{ output: { asked: "Name b1" } }, { output: { asked: "Name A2" } }]);
  expect(asked()[0].model).toBe("small");
});

test("a chat remembers its session, and is for members unless it was public", async () => {
  const { model } = await provider((messages) =>
    messages.flatMap(({ role, content }) => (role === "user" ? content : [])).join(),
  );
  const chatOf = (parameters) =>
    attach(workflow([node("Chat", ai("chatTrigger"), 1.1, parameters), node("It", ai("agent"), 2.2)]), "It", {
      languageModel: model,
      memory: node("Memory", ai("memoryBufferWindow"), 1.3),
    });
  const flowOf = async (parameters) => (await server.api.flows.import({ source: chatOf(parameters) })).flow;
  for (const guarded of [{}, { public: true, authentication: "basicAuth" }])
    expect((await flowOf(guarded)).steps[0].config.access).toBe("members");
  const { call } = await server.publish(await flowOf({ public: true }));
  const say = async (message, session?) => (await call(JSON.stringify({ message, session }))).json();
  const { reply, session } = await say("one");
  expect([reply, (await say("two", session)).reply, (await say("three")).reply]).toEqual(["one", "one,two", "three"]);
});

test("an agent's tools become flows, which get the model's arguments", async () => {
  const shop = await ownUpstream(({ url }) => ({ json: { url } }));
  const given = [
    [
      node("Find", "httpRequestTool", 4.2, { url: `=${shop.url}/{{ $fromAI('id', 'Of an order', 'number') + 1 }}` }),
      { id: 6 },
    ],
    [
      node("Old", ai("toolHttpRequest"), 1.1, {
        url: `${shop.url}/{q}`,
        placeholderDefinitions: { values: [{ name: "q" }] },
      }),
      { q: "a/b" },
    ],
    [node("Shout", ai("toolCode"), 1.1, { jsCode: "return query.toUpperCase()" }), { query: "hi" }],
    [node("Sum", ai("toolCalculator"), 1), { expression: "sqrt(16) + 2^3" }],
  ];
  const { model } = await provider((messages) => {
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    if (results.length > 0) return `[${results}]`;
    const callOf = ({ name }, at) => ({ id: name, function: { name, arguments: JSON.stringify(given[at][1]) } });
    return { tool_calls: tools.map(callOf) };
  });
  const source = attach(workflow([START, node("It", ai("agent"), 2, { text: "Go" })]), "It", {
    languageModel: model,
    tool: given.map(([tool]) => tool),
  });
  const tools = (await server.api.flows.import({ source })).report.flatMap(({ tool }) => tool ?? []);
  for (const { flow, ...offer } of tools)
    await server.api.tools.create({ ...offer, type: "flow", flowId: (await server.api.flows.create(flow)).id });
  expect(tools[0].parameters).toMatchObject({ properties: { id: { type: "number" } }, required: ["id"] });
  const { run, itemsOf } = await runImported(server, source);
  expect(run.error).toBeNull();
  expect(JSON.parse(itemsOf("It")[0].output).flat()).toEqual([
    { url: "/7" },
    { url: "/a%2Fb" },
    { response: "HI" },
    { result: 12 },
  ]);
});

test("an agent that is a tool keeps its own model and tools", async () => {
  const { model } = await provider((messages) => `Asked ${messages.at(-1).content}`);
  const inner = node("Inner", ai("agentTool"), 2.2, { text: "={{ $fromAI('task') }}" });
  const source = attach(workflow([START, node("It", ai("agent"), 2, { text: "Go" })]), "It", {
    languageModel: model,
    tool: inner,
  });
  attach(source, "Inner", {
    languageModel: { ...model, name: "Own model" },
    tool: node("Wiki", ai("toolWikipedia"), 1),
  });
  const { report } = await server.api.flows.import({ source });
  const [own, wiki] = report.flatMap(({ tool }) => tool ?? []);
  expect(JSON.stringify(own.flow)).toContain(`"tools":["${wiki.name}"]`);
  const { flow, ...offer } = wiki;
  await server.api.tools.create({ ...offer, type: "flow", flowId: (await server.api.flows.create(flow)).id });
  expect((await server.api.runs.start({ flow: own.flow, ctx: { input: { task: "why" } } })).output).toEqual([
    { output: "Asked why" },
  ]);
});

test("a tool that reads the flow's data is unsupported, and another follows its connection's new name", async () => {
  const reportOf = async (tool) => {
    const languageModel = node("Model", ai("lmChatOpenAi"), 1.2, { model: "small" });
    const source = attach(workflow([START, node("It", ai("agent"), 2)]), "It", { languageModel, tool });
    return (await server.api.flows.import({ source })).report;
  };
  expect((await reportOf(node("Find", "httpRequestTool", 4.2, { url: "={{ $json.url }}" })))[1]).toMatchObject({
    status: "unsupported",
    message: expect.stringContaining('Its tool "Find" does not convert'),
  });
  const entry = (await reportOf(node("Tell", "telegramTool", 1.2, { chatId: "5", text: "Hi" }))).at(-1);
  const { message, tool } = entryWithConnection(entry, "telegram", "bot");
  expect(message).toContain('the connection "bot"');
  expect(tool.flow.steps[1].config).toMatchObject({
    connections: ["bot"],
    code: expect.stringContaining('connection("bot")'),
  });
});

test("a classifier sends each item out by the model's choice, with its ancestry", async () => {
  const { model } = await provider((messages) =>
    JSON.stringify({ chosen: messages.at(-1).content === "A2" ? ["Loud"] : [] }),
  );
  const categories = { categories: [{ category: "Quiet" }, { category: "Loud" }] };
  const settings = { inputText: "={{ $json.sku }}", categories, options: { fallback: "other" } };
  const after = (name) =>
    node(name, "code", 2, { mode: "runOnceForEachItem", jsCode: 'return { ...$json, was: $("Stock").item.json.sku }' });
  const nodes = [START, STOCK, node("It", ai("textClassifier"), 1, settings), ...["Q", "L", "O"].map(after)];
  const source = workflow(nodes, "Start>Stock", "Stock>It", "It>Q", "It:1>L", "It:2>O");
  const { run, itemsOf } = await runImported(server, attach(source, "It", { languageModel: model }));
  expect(run.error).toBeNull();
  expect(["Q", "L", "O"].map(itemsOf)).toEqual([[], [{ sku: "A2", was: "A2" }], [{ sku: "b1", was: "b1" }]]);
});

test.each([
  [
    "sentimentAnalysis",
    1,
    { inputText: "x" },
    '{"chosen": ["Positive"]}',
    { sku: "b1", sentimentAnalysis: { category: "Positive" } },
  ],
  ["chainSummarization", 2, {}, "Short", { response: { text: "Short" } }],
  ["chainLlm", 1.5, { text: "x" }, "Hello", { text: "Hello" }],
])("%s gives its item", async (type, version, settings, reply, item) => {
  const { model } = await provider(() => reply);
  const source = workflow([START, STOCK, node("It", ai(type), version, settings)]);
  const { run, itemsOf } = await runImported(server, attach(source, "It", { languageModel: model }));
  expect([run.error, itemsOf("It")[0]]).toEqual([null, item]);
});

test("the OpenAI node sends a conversation and an image as they are", async () => {
  const { credentials, asked } = await provider(() => '{"n": 1}');
  const values = ["user", "assistant", "user"].map((role) => ({ role, content: role }));
  const nodes = [
    START,
    node("Talk", ai("openAi"), 1.8, { modelId: "small", messages: { values }, jsonOutput: true }, credentials),
    script("File", 'return [{ json: {}, binary: { data: { data: "AQI=", mimeType: "image/png" } } }]'),
    node("See", ai("openAi"), 1.8, { resource: "image", operation: "analyze", inputType: "base64" }, credentials),
  ];
  const { run, itemsOf } = await runImported(server, workflow(nodes));
  expect(run.error).toBeNull();
  expect(itemsOf("Talk")).toMatchObject([{ message: { content: { n: 1 } } }]);
  expect(asked()[0].messages.slice(1)).toEqual(values);
  expect(asked()[1].messages[0].content[1].image_url.url).toBe("data:image/png;base64,AQI=");
  expect(itemsOf("See")).toEqual([{ content: '{"n": 1}' }]);
});
