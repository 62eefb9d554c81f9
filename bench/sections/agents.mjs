import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { startServer } from "../server.mjs";
import { formatMs } from "../table.mjs";
import { median, timeMs } from "../timing.mjs";

const ROUNDS = 60;
const TOOL_TURNS = 5;

const CALL = { tool_calls: [{ id: "call", function: { name: "look", arguments: '{"id": 7}' } }] };
const usage = { prompt_tokens: 10, completion_tokens: 2 };

/** A model that answers at once. Given tools, it calls one for some turns first. */
async function answer(request, response) {
  const { messages = [], tools, stream } = request.method === "POST" ? await json(request) : {};
  const message = tools && messages.length <= 2 * TOOL_TURNS ? CALL : { content: "Hello" };
  const completion = JSON.stringify({
    choices: [{ [stream ? "delta" : "message"]: message, finish_reason: "stop" }],
    usage,
  });
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  response.end(stream ? `data: ${completion}\n\ndata: [DONE]\n\n` : completion);
}

/** The time until the model's word arrives. */
async function wordMs(url, body) {
  const headers = { "content-type": "application/json", accept: "text/event-stream" };
  let reader;
  const tookMs = await timeMs(async () => {
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    reader = response.body.getReader();
    for (let text = ""; !text.includes("Hello");) {
      const { done, value } = await reader.read();
      assert(!done, text);
      text += Buffer.from(value);
    }
  });
  while (!(await reader.read()).done);
  return tookMs;
}

const row = (work, ms, targetMs) => ({
  Work: work,
  Added: formatMs(ms),
  Target: targetMs ? `${targetMs} ms` : "",
  Met: targetMs ? (ms <= targetMs ? "yes" : "no") : "",
});

export const agents = {
  about: "the median time that Runnel adds, against calling a model that answers at once",
  async measure() {
    const model = createServer(answer).listen(0, "127.0.0.1");
    await once(model, "listening");
    const url = `http://127.0.0.1:${model.address().port}`;
    const server = await startServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1", RUNNEL_FORM_POSTS_A_MINUTE: "1000" });
    try {
      await server.api("POST", "/connections", { name: "model", baseUrl: url });
      const parameters = { type: "object", properties: { id: { type: "integer" } } };
      await server.api("POST", "/tools", { name: "look", type: "http", config: { url }, parameters });
      const agent = (more) => ({ kind: "agent", config: { connection: "model", model: "m", prompt: "Hi", ...more } });
      const deploy = async (step, trigger) => server.url + (await server.deploy([step], trigger)).path;
      const calls = [
        [url, {}],
        [await deploy({ kind: "respond", config: { body: "Hello" } }), {}],
        [await deploy(agent()), {}],
        [await deploy(agent({ tools: ["look"] })), {}],
        [await deploy(agent({ session: "{{input.session}}" }), { type: "chat" }), { message: "Hi" }],
      ];
      const samples = calls.map(() => []);
      for (let round = 0; round < ROUNDS; round++)
        for (const [at, call] of calls.entries()) samples[at].push(await wordMs(...call));
      const [direct, empty, oneTurn, withTools, chat] = samples.map((all) => median(all.slice(ROUNDS / 2)));
      return [
        row("A turn, beside its webhook's own time", oneTurn - empty - direct, 5),
        row(
          "A turn that calls an HTTP tool, with the check of its arguments",
          (withTools - oneTurn) / TOOL_TURNS - 2 * direct,
          5,
        ),
        row("Before a chat's first token, with a session", chat - direct, 20),
      ];
    } finally {
      await server.stop();
      model.closeAllConnections();
      model.close();
    }
  },
};
