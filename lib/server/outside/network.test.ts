import { once } from "node:events";
import { afterAll, describe, expect, test } from "vitest";
import { WebSocketServer } from "ws";
import { chain, js } from "@/e2e/acceptance/kit.mjs";
import { flowRunner } from "@/lib/engine/testing/run";
import { startUpstream } from "../testing/upstream";

async function startEcho() {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const closings = [];
  server.on("connection", (socket, { headers }) => {
    closings.push(once(socket, "close"));
    socket.send(`hello ${headers["x-name"] ?? "you"}`);
    socket.on("message", (data, binary) =>
      String(data) === "bye" ? socket.close(4000, "done") : socket.send(data, { binary }),
    );
  });
  afterAll(() => server.close());
  return { host: `127.0.0.1:${server.address().port}`, closings };
}

const [echo, closedEcho] = [await startEcho(), await startEcho()];
const web = await startUpstream(({ path, query, headers, text }) => {
  if (path === "/text") return { headers: { "content-type": query.type }, body: Buffer.from(query.hex, "hex") };
  if (path === "/never") return new Promise(() => {});
  if (path === "/down") return { status: 503, json: {} };
  if (path === "/bytes") return { body: Buffer.from([0, 255]) };
  return path === "/big" ? { body: '{"id":9007199254740993}' } : { json: [headers["content-type"], text] };
});
afterAll(web.close);
const run = flowRunner({ RUNNEL_ALLOW_PRIVATE_HOSTS: `${echo.host},${web.host}` });

describe.each(["quickjs", "v8"])("on %s", (runtime) => {
  const input = { web: web.url, echo: echo.host, closed: closedEcho.host };
  const attempt = (code, config) =>
    run(chain(js(code, { runtime, networkAccess: "on", ...config })), { ctx: { input } });
  async function value(code, config) {
    const { output, error } = await attempt(code, config);
    expect(error).toBe(null);
    return output;
  }

  test("bodies keep their bytes and digits", async () => {
    const code = `const post = async (body) => (await fetch(new Request(input.web, { method: "post", body }))).json()
      return [await (await fetch(input.web + "/bytes")).bytes(), await (await fetch(input.web + "/big")).json(),
        await post(new URLSearchParams({ a: "b c" })), await post(new TextEncoder().encode("é"))]`;
    expect(await value(code)).toEqual([
      "AP8=",
      { id: 9007199254740993n },
      ["application/x-www-form-urlencoded;charset=UTF-8", "a=b+c"],
      [null, "é"],
    ]);
  });

  test("text() reads a mark or a charset, and replaces no byte", async () => {
    const code = `const read = async (type, hex) =>
        (await fetch(input.web + "/text?" + new URLSearchParams({ type, hex }))).text().catch((error) => error.message)
      return [await read("text/csv", "efbbbfc3a9"), await read("text/csv", "fffee900"),
        await read("text/csv; charset=shift_jis", "93fa"), await read("text/csv", "e9")]`;
    expect(await value(code)).toEqual(["é", "é", "日", expect.stringContaining("not valid UTF-8 text")]);
  });

  test("a failure after an error status says so, and a success does not", async () => {
    const warningsOf = async (rest) => {
      const { steps } = await attempt(`const body = await (await fetch(input.web + "/down")).json(); return ${rest}`);
      return Object.values(steps).flatMap(({ warnings }) => warnings);
    };
    expect(await warningsOf("body.data.length")).toEqual([expect.stringContaining(`${web.host}, got status 503`)]);
    expect(await warningsOf("body")).toEqual([]);
  });

  test("a request can be aborted", async () => {
    expect(
      await value(`return fetch(input.web + "/never", { signal: AbortSignal.timeout(20) }).catch((e) => e.name)`),
    ).toBe("TimeoutError");
  });

  test("a failed request names its cause on the script's line", async () => {
    const { error } = await attempt(`const a = 1\nawait fetch("/relative")`);
    expect(error).toMatchObject({ line: 2, message: expect.stringContaining("not a full address") });
  });

  test("a WebSocket exchanges text and bytes until the server closes it", async () => {
    const code = `const socket = new WebSocket("ws://" + input.echo, "chat"), seen = []
      socket.onopen = () => [socket.protocol, new Uint8Array([0, 255]), "bye"].forEach((data) => socket.send(data))
      socket.addEventListener("message", ({ data }) => seen.push(data))
      const { code, reason } = await new Promise((done) => (socket.onclose = done))
      return [seen, code, reason, socket.readyState === WebSocket.CLOSED]`;
    expect(await value(code)).toEqual([["hello you", "chat", "AP8="], 4000, "done", true]);
  });

  test("fetch upgrades to a WebSocket, which ends with the script", async () => {
    const code = `const { status, webSocket } = await fetch("http://" + input.echo, { headers: { Upgrade: "websocket", "x-name": "shop" } })
      const next = () => new Promise((done) => webSocket.addEventListener("message", (event) => done(event.data), { once: true }))
      webSocket.accept()
      webSocket.send("ping")
      return [status, await next(), await next()]`;
    expect(await value(code)).toEqual([101, "hello shop", "ping"]);
    await echo.closings.at(-1);
  });

  test.each([
    ["off", "Network access is disabled for this"],
    [{ allowedHostnames: [] }, "Host '127.0.0.1' is not in the sandbox networkAccess allowlist"],
  ])("with the network %j, reading the refusal as JSON gives its cause and line", async (networkAccess, words) => {
    const code = `import { fetch } from "runnel"\nconst reply = await fetch(input.web)\nresult = await reply.json()`;
    const { error } = await attempt(code, { networkAccess });
    expect(error).toMatchObject({ message: expect.stringContaining(words), line: 3 });
  });

  test.each([
    ["off", echo, "Network access is disabled for this"],
    [{ allowedHostnames: [] }, echo, "Host '127.0.0.1' is not in the sandbox networkAccess allowlist"],
    ["on", closedEcho, "not a public address"],
  ])("with the network %j, both forms of WebSocket are refused", async (networkAccess, target, words) => {
    const before = target.closings.length;
    const code = `const response = await fetch("http://${target.host}", { headers: { upgrade: "websocket" } })
      const event = await new Promise((done) => (new WebSocket("ws://${target.host}").onerror = done))
      return [response.status, await response.text(), event.message]`;
    expect(await value(code, { networkAccess, style: "script" })).toEqual([
      403,
      expect.stringContaining(words),
      expect.stringContaining(words),
    ]);
    expect(target.closings).toHaveLength(before);
  });
});
