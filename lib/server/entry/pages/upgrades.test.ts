import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { shareUpgrades } from "./upgrades";

test("Next gets its own upgrades, and any other call is answered as usual", async () => {
  const server = createServer((incoming, outgoing) => incoming.pipe(outgoing));
  const nexts = createServer().on("upgrade", (_, socket) => socket.end("HTTP/1.1 200 OK\r\n\r\nnext"));
  shareUpgrades(server, nexts);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  async function offer(path, body) {
    const headers = { connection: "Upgrade", upgrade: "h2c" };
    const call = request(`http://127.0.0.1:${server.address().port}${path}`, { method: "POST", headers }).end(body);
    return text((await once(call, "response"))[0]);
  }
  expect([await offer("/hooks/a", "1"), await offer("/hooks/a", "2"), await offer("/_next/hmr")]).toEqual([
    "1",
    "2",
    "next",
  ]);
});
