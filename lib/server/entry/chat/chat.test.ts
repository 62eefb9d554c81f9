import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { MODEL_APIS } from "@/lib/flow/model-apis";
import { keep, line, respond, step } from "../../testing/flows";
import { startModel } from "../../testing/model-stand-in";
import { ownServer, PATIENTLY, sharedServer } from "../../testing/use-server";
import { postJson } from "../../testing/waits";

const server = sharedServer({ RUNNEL_FORM_POSTS_A_MINUTE: "1000" });
const model = await startModel();
afterAll(model.close);
beforeAll(async () => {
  await server.api.connections.create({ name: "model", baseUrl: model.url });
  await server.api.tools.create({ name: "look", type: "http", config: { url: `${model.url}/v1/models` } });
});

const agent = (config = {}) =>
  step("agent", "agent", {
    connection: "model",
    model: "small",
    prompt: "{{input.message}}",
    session: "{{input.session}}",
    ...config,
  });
const chatOf = async (...steps) => (await server.publish(line({ type: "chat" }, ...steps))).hook;
const say = async (url, body) => (await postJson(url, body)).json();

async function stream(url) {
  const text = await (await postJson(url, { message: "Hi" }, { accept: "text/event-stream" })).text();
  return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
}
const errorOf = async ({ runId }) => (await server.api.runs.get(runId)).error.message;

describe.each(MODEL_APIS)("a stream of %s", (api) => {
  test("is shown as it is written, and carries tool calls and tokens", async () => {
    const url = await chatOf(agent({ api, tools: ["look"] }));
    let release;
    const held = new Promise((resolve) => (release = resolve));
    model.play({ text: "Let me look", calls: [["look", '{"at": "all"}']] }, () =>
      held.then(() => ({ text: "Two of them" })),
    );
    const response = await postJson(url, { message: "Hi" }, { accept: "text/event-stream" });
    let seen = "";
    for await (const piece of response.body.pipeThrough(new TextDecoderStream()))
      if ((seen += piece).includes("look")) release();
    const end = JSON.parse(/.*$/.exec(seen.trim())[0].slice(5));
    expect(end).toMatchObject({ status: "answered", reply: "Two of them" });
    expect(model.requests.at(-1).text).toMatch(/Let me look.*all.*large.*"stream":true/);
    expect((await server.api.usage({ runId: end.runId })).total).toMatchObject({ inputTokens: 22, outputTokens: 8 });
  });

  test("fails when it is cut off, refused or broken, and tells the visitor nothing of why", async () => {
    const url = await chatOf(agent({ api }));
    for (const [ending, message] of Object.entries({
      cut: /cut off/,
      refused: /refused/,
      error: /overloaded/,
      dropped: /broke off|finish/,
    })) {
      model.play({ text: ending === "refused" ? undefined : "The total", ending });
      const end = (await stream(url)).at(-1);
      expect(end).toEqual({ type: "end", status: "failed", runId: expect.any(String) });
      expect(await errorOf(end)).toMatch(message);
    }
  });
});

test("a server that does not stream still answers", async () => {
  model.play({ raw: { json: { choices: [{ message: { content: "Whole" }, finish_reason: "stop" }] } } });
  expect((await stream(await chatOf(agent()))).at(-1).reply).toBe("Whole");
  expect(model.requests).toHaveLength(1);
});

test("a reply that a later step still works on is not shown", async () => {
  model.play({ text: "For the team" });
  const events = await stream(await chatOf(agent(), respond({ body: "Thanks" }), keep({ a: 1 })));
  expect(events).toMatchObject([{ type: "session" }, { type: "end", reply: "Thanks" }]);
});

test("a session is its visitor's own, and gives the answer that had to wait", async () => {
  const url = await chatOf(agent({ tools: ["look"], askBefore: ["look"] }));
  model.play({ text: "Noted" }, { text: "Hello" }, { calls: [["look", "{}"]] }, { text: "Looked" });
  const { session, runId: firstId } = await say(url, { message: "teal" });
  const other = await say(url, { message: "plum" });
  const { runId, status } = await say(url, { message: "and?", session });
  expect([status, ...model.requests.map(({ text }) => text.includes("teal"))]).toEqual(["waiting", true, false, true]);

  const told = (await server.api.runs.get(firstId)).ctx.event.body.session;
  expect((await postJson(url, { message: "and?", session: told })).status).toBe(403);
  expect((await postJson(await chatOf(agent()), { message: "and?", session })).status).toBe(403);
  expect((await postJson(url, { runId, session: other.session })).status).toBe(404);
  await server.api.waits.answer(runId, { step: "agent", answer: { approved: true } });
  await expect
    .poll(async () => (await say(url, { runId, session })).reply, { ...PATIENTLY, interval: 300 })
    .toBe("Looked");
});

test("a chat is guarded by its access, its limits and its rate", async () => {
  const own = await ownServer({ RUNNEL_FORM_POSTS_A_MINUTE: "2" });
  const publish = async (config) => (await own.publish(line({ type: "chat", ...config }, keep({ a: 1 })))).hook;
  const [open, closed] = [await publish({ path: "help", title: "<b>Help" }), await publish({ access: "members" })];
  expect(open).toBe(`${own.url}/chat/help`);
  expect(await (await fetch(open)).text()).toContain("&lt;b&gt;Help");
  expect([(await fetch(closed)).status, (await postJson(closed, { message: "Hi" })).status]).toEqual([401, 401]);
  const statuses = [];
  for (const message of [" ", "x".repeat(8001), "1", "2", "3"])
    statuses.push((await postJson(open, { message })).status);
  expect(statuses).toEqual([400, 400, 200, 200, 429]);
});
