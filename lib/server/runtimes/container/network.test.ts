import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { WebSocketServer } from "ws";
import { makeCertificate } from "../../testing/certificate";
import { removeFolder, scratchFolder } from "../../testing/scratch";
import { startTestServer } from "../../testing/test-server";
import { startUpstream } from "../../testing/upstream";
import { canJail, js, py, runStep } from "./testing/containers";

const ON = { networkAccess: "on", style: "parameters" };

describe.runIf(await canJail("the containers' proxy"))("through the proxy", () => {
  let folder, server, closed, listeners, hosts;

  beforeAll(async () => {
    folder = scratchFolder();
    closed = await startUpstream(() => ({ body: "reached" }));
    const certificate = makeCertificate(folder);
    const echo = (request, response) =>
      request.url === "/away" ? response.writeHead(302, { location: closed.url }).end() : request.pipe(response);
    listeners = [createServer(echo), createSecureServer(certificate, echo)];
    for (const listener of listeners) {
      new WebSocketServer({ server: listener }).on("connection", (socket) =>
        socket.on("message", (text) => socket.send(`heard ${text}`)),
      );
      await once(listener.listen(0, "127.0.0.1"), "listening");
    }
    const [plain, secure] = listeners.map((listener) => `127.0.0.1:${listener.address().port}`);
    hosts = { plain, secure, closed: closed.host };
    server = await startTestServer({
      RUNNEL_ALLOW_PRIVATE_HOSTS: `${plain},${secure}`,
      NODE_EXTRA_CA_CERTS: certificate.file,
      SSL_CERT_FILE: certificate.file,
    });
  });

  afterAll(async () => {
    await server.close();
    for (const listener of [...listeners, closed]) listener.close();
    removeFolder(folder);
  });

  async function outputOf(config) {
    const { output, error } = await runStep(server, config, hosts);
    expect(error).toBeNull();
    expect(closed.requests).toEqual([]);
    return output;
  }

  const PRIVATE = expect.stringMatching(/^403 Host '127.0.0.1' is not a public address/);
  const UNLISTED = expect.stringMatching(/^403 Host '127.0.0.1' is not in the sandbox networkAccess allowlist/);
  const OFF = expect.stringMatching(/^403 Network access is disabled for this/);

  const FETCH = `const { plain, secure, closed } = parameters, answers = []
for (const url of ["http://" + plain, "https://" + secure, "http://" + closed, "https://" + secure + "/away"]) {
  const response = await fetch(url, { method: "POST", body: "ping" })
  answers.push(response.status + " " + (await response.text()))
}
return answers`;
  const URLLIB = `import json, urllib.error, urllib.request
def post(url):
    try:
        response = urllib.request.urlopen(url.format(**parameters), b"ping")
    except urllib.error.HTTPError as error:
        response = error
    return f"{response.status} {response.read().decode()}"
print(json.dumps([post(url) for url in ["http://{plain}", "https://{secure}", "http://{closed}", "https://{secure}/away"]]))`;

  test.each([
    ["fetch", js(FETCH, ON)],
    ["urllib", py(URLLIB, ON)],
  ])("%s obeys each setting over HTTP and HTTPS, and at a redirect", async (_client, config) => {
    expect(await outputOf(config)).toEqual(["200 ping", "200 ping", PRIVATE, PRIVATE]);
    const networkAccess = { allowedHostnames: [hosts.plain] };
    expect(await outputOf({ ...config, networkAccess })).toEqual(["200 ping", UNLISTED, UNLISTED, UNLISTED]);
    expect(await outputOf({ ...config, networkAccess: "off" })).toEqual([OFF, OFF, OFF, OFF]);
  });

  test("WebSockets work both ways of opening one, and obey the rules", async () => {
    const code = `const talk = (socket) => new Promise((resolve) => {
  socket.addEventListener("message", ({ data }) => resolve(data))
  socket.addEventListener("error", ({ message }) => resolve("403 " + message))
  if (socket.readyState) socket.send("early")
  else socket.addEventListener("open", () => socket.send("hello"))
})
const upgrade = (host) => fetch("https://" + host, { headers: { Upgrade: "websocket" } })
const { plain, secure, closed } = parameters
const { webSocket } = await upgrade(secure)
webSocket.accept()
const opened = ["ws://" + plain, "wss://" + secure, "ws://" + closed].map((url) => talk(new WebSocket(url)))
return [...opened, talk(webSocket), (await upgrade(closed)).status]`;
    expect(await outputOf(js(code, ON))).toEqual(["heard hello", "heard hello", PRIVATE, "heard early", 403]);
  });

  test("node:http and node:https go through it, and localhost is the container itself", async () => {
    const code = `import http from "node:http"
import https from "node:https"
const get = (client, url) => new Promise((resolve) =>
  client.get(url, ({ statusCode }) => resolve(statusCode)).on("error", ({ message }) => resolve("403 " + message)))
const own = http.createServer((_request, response) => response.end("own"))
await new Promise((resolve) => own.listen(8080, resolve))
const { plain, secure, closed } = parameters
const direct = new Promise((resolve) => require("net").connect(closed.split(":")[1], "127.0.0.1").on("error", resolve))
return [get(http, "http://" + plain), get(https, "https://" + secure), get(http, "http://" + closed),
  (await fetch("http://localhost:8080")).text(), (await direct).code]`;
    expect(await outputOf(js(code, ON))).toEqual([200, 200, PRIVATE, "own", "ECONNREFUSED"]);
  });

  test("a client that asks the proxy itself for an upgrade gets one, and nonsense gets 400", async () => {
    const code = `import json, socket
def ask(head):
    with socket.create_connection(("localhost", 3128)) as proxy:
        proxy.sendall(head.format(**parameters).encode() + b"\\r\\nHost: x\\r\\n\\r\\n")
        return int(proxy.recv(12)[9:])
upgrade = " HTTP/1.1\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\nSec-WebSocket-Version: 13\\r\\nSec-WebSocket-Key: " + "A" * 22 + "=="
print(json.dumps([ask("GET ws://{plain}/" + upgrade), ask("GET ws://{closed}/" + upgrade), ask("GET / HTTP/1.1"), ask("CONNECT :: HTTP/1.1")]))`;
    expect(await outputOf(py(code, ON))).toEqual([101, 403, 400, 400]);
  });
});
