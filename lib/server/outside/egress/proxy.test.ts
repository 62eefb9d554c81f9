import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { code, manual, step } from "../../testing/flows";
import { ownServer } from "../../testing/use-server";
import { createEgress } from ".";
import { proxyFor } from "./proxy";
import { assertMayBeProxied } from "./rules";

test.each([
  ["shop.example", ["shop.example", "api.shop.example"], ["myshop.example"]],
  [".shop.example", ["shop.example", "api.shop.example"], ["shop.example.org"]],
  ["*.Shop.example", ["api.shop.example"], []],
  ["shop.example:8443", [], ["shop.example"]],
  ["192.0.2.0/24", ["192.0.2.7"], ["198.51.100.1", "[2001:db8::1]", "shop.example"]],
  ["::1", ["[::1]"], ["localhost"]],
  ["*", ["shop.example"], []],
])("NO_PROXY=%s", (entry, direct, proxied) => {
  const isProxied = (hostname) =>
    Boolean(proxyFor({ https: "proxy.example:3128", except: [entry] }, { hostname, port: 443, isSecure: true }));
  expect([...direct, ...proxied].filter(isProxied)).toEqual(proxied);
});

test("through a proxy, every address of a name must be permitted, and a name with none must look public", async () => {
  const known = { "open.example": ["93.184.215.14"], "mixed.example": ["93.184.215.14", "10.0.0.1"] };
  const resolve = async (host) => known[host] ?? Promise.reject(new Error("not found"));
  const check = (host, exempt = []) => assertMayBeProxied(host, 443, exempt, resolve);
  for (const host of ["open.example", "unknown.example"]) await check(host);
  for (const host of ["mixed.example", "10.0.0.1", "[::1]", "wiki", "db.internal", "nas.local", "a.localhost"]) {
    await expect(check(host), host).rejects.toThrow("not a public address");
    await check(host, [host]);
  }
  await check("mixed.example", ["10.0.0.1"]);
});

/** It answers plain requests itself. Every tunnel leads to its own port, where a WebSocket is greeted. */
async function ownProxy(status = 200) {
  const seen = [];
  const note = ({ method, url, headers }) => seen.push([method, url, headers.host, headers["proxy-authorization"]]);
  const server = createServer((request, response) => (note(request), response.end("relayed")));
  const hellos = [];
  server.on("clientError", (error, socket) => (hellos.push(error.rawPacket?.toString("latin1")), socket.destroy()));
  server.on("connect", (request, socket) => {
    note(request);
    socket.on("error", () => {}).write(`HTTP/1.1 ${status} X\r\n\r\n`);
    if (status === 200) socket.pipe(connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
    else socket.end();
  });
  new WebSocketServer({ server }).on("connection", (socket) => socket.send("hello"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  onTestFinished(() => void (server.close(), server.closeAllConnections()));
  return { seen, hellos, host: `127.0.0.1:${port}`, url: `http://me:p%40ss@127.0.0.1:${port}` };
}

const PASSWORD = `Basic ${btoa("me:p@ss")}`;

function egressBy(url) {
  const resolve = async (host) => (host === "private.example" ? ["10.0.0.1"] : Promise.reject(new Error("not found")));
  const egress = createEgress({
    allowPrivateHosts: [],
    limits: DEFAULT_SIZE_LIMITS,
    resolve,
    proxy: { http: url, https: url, except: [] },
  });
  onTestFinished(egress.close);
  const get = (address) =>
    egress.send({ method: "GET", url: address, headers: [], access: "on" }, new AbortController().signal);
  return { egress, get };
}

test("plain HTTP goes to the proxy by its whole address, and HTTPS and WebSockets through a tunnel", async () => {
  const proxy = await ownProxy();
  const { egress, get } = egressBy(proxy.url);
  expect(`${(await get("http://api.example/a?b=1")).body}`).toBe("relayed");
  expect(
    await (await egress.post(new URL("http://api.example/m"), [], "{}", new AbortController().signal)).text(),
  ).toBe("relayed");
  await expect(get("https://api.example/a")).rejects.toThrow("The request to api.example failed");
  expect(proxy.hellos[0]).toContain("api.example");
  const { socket, destroy } = await egress.openSocket({
    url: "ws://api.example/s",
    protocols: [],
    headers: [],
    access: "on",
  });
  expect((await once(socket, "message"))[0].data).toBe("hello");
  destroy();
  for (const scheme of ["http", "https"])
    await expect(get(`${scheme}://private.example`)).rejects.toThrow("not a public address");
  expect(proxy.seen).toEqual([
    ["GET", "http://api.example/a?b=1", "api.example", PASSWORD],
    ["POST", "http://api.example/m", "api.example", PASSWORD],
    ["CONNECT", "api.example:443", "api.example:443", PASSWORD],
    ["CONNECT", "api.example:80", "api.example:80", PASSWORD],
  ]);
});

test("a proxy that refuses, or is of another kind, is named as the cause", async () => {
  const { url, host } = await ownProxy(407);
  await expect(egressBy(url).get("https://api.example")).rejects.toThrow(
    `The proxy ${host} refused to connect to api.example:443, with status 407`,
  );
  await expect(egressBy(`socks5://${host}`).get("http://api.example")).rejects.toThrow("HTTP_PROXY must be an address");
});

test("a server reads the variables, for steps and scripts", async () => {
  const [proxy, direct] = [await ownProxy(), await ownProxy()];
  const server = await ownServer({ http_proxy: proxy.url, NO_PROXY: `other.example, ${direct.host}` });
  const flow = manual(
    step("far", "http", { url: `http://${proxy.host}/step` }),
    step("near", "http", { url: `http://${direct.host}/direct` }),
    code(`result = await (await fetch("http://${proxy.host}/script")).text()`, { networkAccess: "on" }),
  );
  expect((await server.api.runs.start({ flow })).output).toBe("relayed");
  expect([proxy, direct].map(({ seen }) => seen.map(([, url]) => url))).toEqual([
    [`http://${proxy.host}/step`, `http://${proxy.host}/script`],
    ["/direct"],
  ]);
});
