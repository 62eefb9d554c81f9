import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { manual, script, step } from "../../testing/flows";
import { startModel } from "../../testing/model-stand-in";
import { AS_OWNER } from "../../testing/people";
import { ownUpstream, sharedServer } from "../../testing/use-server";
import { postJson } from "../../testing/waits";

const server = sharedServer();
const say = (text) => ({ content: [{ type: "text", text }] });

test("the official client lists and calls the exposed tools, and no others", async () => {
  const shop = await ownUpstream(({ query }) => ({ json: query }));
  const parameters = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
  const tool = { type: "http", config: { url: `${shop.url}/?id={{input.id}}` }, description: "Finds one", parameters };
  await server.api.tools.create({ ...tool, name: "find order", exposed: true });
  await server.api.tools.create({ ...tool, name: "hidden" });
  const url = `${server.url}/mcp`;
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: AS_OWNER } }));
  onTestFinished(() => client.close());

  expect((await client.listTools()).tools).toEqual([
    { name: "find_order", description: "Finds one", inputSchema: parameters },
  ]);
  const call = (name, id) => client.callTool({ name, arguments: { id } });
  expect(await call("find_order", 7)).toMatchObject(say('{"id":"7"}'));
  expect(await call("find_order", "x")).toMatchObject({ isError: true, ...say(expect.stringContaining("integer")) });
  await expect(call("hidden", 8)).rejects.toThrow('no tool "hidden"');
  expect(shop.requests).toHaveLength(1);
  const { token } = await server.api.tokens.create({ name: "reader", role: "viewer" });
  expect([
    (await postJson(url, {})).status,
    (await postJson(url, {}, { authorization: `Bearer ${token}` })).status,
  ]).toEqual([401, 403]);
});

test("an agent and a script use the tools of a server made with the official SDK", async () => {
  const handler = createMcpHandler(() => {
    const made = new McpServer({ name: "stock", version: "1" });
    const inputSchema = z.object({ sku: z.string(), lot: z.number().optional() });
    made.registerTool("count", { description: "How many are left", inputSchema }, ({ sku }) =>
      sku === "gone" ? { ...say("No such thing"), isError: true } : say(`{"sku": "${sku}", "left": 9007199254740993}`),
    );
    return made;
  });
  const stock = await ownUpstream(async ({ method, headers, text }) => {
    if (headers.authorization !== "Bearer stock-key-1") return { status: 401, body: "Who are you?" };
    const answer = await handler.fetch(
      new Request("http://localhost/mcp", { method, headers, body: text || undefined }),
    );
    return { status: answer.status, headers: Object.fromEntries(answer.headers), body: await answer.text() };
  });
  const model = await startModel();
  onTestFinished(model.close);
  const { connections, runs } = server.api;
  await connections.create({ name: "model", baseUrl: model.url });
  await connections.create({ type: "mcp", name: "stock", baseUrl: `${stock.url}/mcp` });
  expect((await connections.test("stock")).message).toMatch(/401: Who are you/);
  await connections.update("stock", { auth: { type: "bearer", token: "stock-key-1" } });
  expect(await connections.test("stock")).toEqual({ ok: true, message: expect.stringContaining("1 tool") });
  expect((await connections.operation("stock", "count")).parameters).toMatchObject([
    { key: "sku", required: true },
    { key: "lot" },
  ]);

  model.play(
    {
      calls: [
        ["stock_count", '{"sku": "hat", "lot": 9007199254740995}'],
        ["stock_count", '{"sku": "gone"}'],
      ],
    },
    { text: "Plenty" },
  );
  const agent = step("agent", "agent", { connection: "model", model: "small", prompt: "Hats?", tools: ["stock.*"] });
  expect((await runs.start({ flow: manual(agent) })).output).toBe("Plenty");
  expect(model.requests[1].text).toMatch(/How many are left/);
  expect(model.requests[1].text).toMatch(/9007199254740993.*No such thing/);
  expect(stock.requests.map(({ text }) => text).join()).toContain('"lot":9007199254740995');

  const source =
    'import { connection } from "runnel"; return connection("stock").call("count", { params: { sku: "cap" } })';
  const { output, error } = await runs.start({ flow: manual(script(source, { connections: ["stock"] })) });
  expect({ output, error }).toEqual({ output: { sku: "cap", left: 9007199254740993n }, error: null });
});
