// axios with the network on: through the real server, to a server that the test starts on loopback.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startTestServer } from "@/lib/server/testing/test-server";
import { startUpstream } from "@/lib/server/testing/upstream";
import { JS_RUNTIMES } from "./testing/value-of";

const REPLIES = {
  "/missing": () => ({ status: 404, json: { problem: "gone" } }),
  "/bytes": () => ({ body: Uint8Array.of(0, 255) }),
  "/never": () => new Promise(() => {}),
  "/echo": ({ method, query, headers, text }) => ({
    headers: { "x-page": "2" },
    json: { method, query, text, type: headers["content-type"], authorization: headers.authorization },
  }),
};

let server, upstream;
beforeAll(async () => {
  upstream = await startUpstream((request) => REPLIES[request.path](request));
  server = await startTestServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" });
});
afterAll(async () => {
  upstream.close();
  await server.close();
});

describe.each(JS_RUNTIMES)("axios on %s", (runtime) => {
  async function run(body, networkAccess = "on") {
    const code = `import axios from "axios"\nconst api = axios.create({ baseURL: "${upstream.url}" })\n${body}`;
    const steps = [
      { key: "start", kind: "trigger", config: {} },
      { key: "call", kind: "code", config: { code, runtime, networkAccess } },
    ];
    const flow = { runnel: 1, name: "axios", steps, edges: [{ from: "start", to: "call" }] };
    const { error, output } = await server.api.runs.start({ flow });
    expect(error).toBeFalsy();
    return output;
  }

  it("sends JSON, parameters and credentials, and reads the reply", async () => {
    const output = await run(`
      api.interceptors.request.use((config) => ({ ...config, params: { q: "a b" } }))
      const { status, headers, data } = await api.put("/echo", { name: "Zoë" }, { auth: { username: "u", password: "p" } })
      return [status, headers["x-page"], data]`);
    const data = { method: "PUT", query: { q: "a b" }, text: '{"name":"Zoë"}', type: "application/json" };
    expect(output).toEqual([200, "2", { ...data, authorization: "Basic dTpw" }]);
  });

  it("sends forms and bytes, and reads bytes", async () => {
    const output = await run(`
      const form = { headers: { "content-type": "application/x-www-form-urlencoded" } }
      const posts = [api.post("/echo", new URLSearchParams({ a: "é" })), api.post("/echo", { b: 1 }, form), api.post("/echo", Uint8Array.of(104, 105))]
      return [(await Promise.all(posts)).map(({ data }) => data.text), (await api.get("/bytes", { responseType: "arraybuffer" })).data]`);
    expect(output).toEqual([["a=%C3%A9", "b=1", "hi"], "AP8="]);
  });

  it("rejects on a bad status, a timeout and an abort", async () => {
    const output = await run(`
      const requests = [api.get("/missing"), api.get("/never", { timeout: 20 }), api.get("/never", { signal: AbortSignal.timeout(20) })]
      return Promise.all(requests.map((request) => request.catch((error) => [error.code, error.response?.data])))`);
    expect(output).toEqual([
      ["ERR_BAD_REQUEST", { problem: "gone" }],
      ["ETIMEDOUT", null],
      ["ERR_CANCELED", null],
    ]);
  });

  it("is held to the step's hosts", async () => {
    const output = await run(`return api.get("/echo").catch(({ response }) => [response.status, response.data])`, {
      allowedHostnames: [],
    });
    expect(output).toEqual([
      403,
      expect.stringContaining("Host '127.0.0.1' is not in the sandbox networkAccess allowlist"),
    ]);
  });
});
