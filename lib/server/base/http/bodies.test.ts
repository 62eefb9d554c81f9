import { once } from "node:events";
import { createServer, request } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { Room } from "../room";
import { createBodies } from "./bodies";
import { errorReply, send } from "./reply";

const KB = 1024;
const LONG = 600_000;

/** Takes bodies into a room of 400 KB. The path names the flow. With `?keep`, a body stays until `release`. */
async function serve(times) {
  const bodies = createBodies(new Room(400 * KB), 2000 * KB, { waitMs: LONG, stallMs: LONG, ...times });
  let release;
  const kept = new Promise((resolve) => (release = resolve));
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    requests.push(incoming);
    const [key, query] = incoming.url.split("?");
    const body = bodies.of({ incoming, outgoing }, key);
    try {
      const { bytes } = await body.parse((read) => JSON.parse(read.toString()));
      if (query === "keep") body.keepUntil(kept);
      send(outgoing, { status: 200, headers: {}, body: `${bytes.length}` });
    } catch (error) {
      send(outgoing, errorReply(error));
    } finally {
      body.end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  const url = `http://127.0.0.1:${server.address().port}`;
  const post = async (path, body, headers?) => (await fetch(url + path, { method: "POST", body, headers })).status;

  /** Announces a large body, and sends only this much of it. */
  async function stall(path, bytes) {
    const sending = request(url + path, { method: "POST", headers: { "content-length": 2000 * KB } });
    const status = once(sending, "response").then(
      ([{ statusCode }]) => statusCode,
      () => 0,
    );
    const before = requests.length;
    sending.write(" ".repeat(bytes));
    await expect.poll(() => requests[before]?.socket.bytesRead, { timeout: 20_000 }).toBeGreaterThan(bytes);
    return { status, hangUp: () => sending.destroy() };
  }
  return { post, stall, release };
}

const text = (bytes) => JSON.stringify("x".repeat(bytes));

test("bodies that together pass the limit many times over all get through in turn", async () => {
  const { post } = await serve({});
  const statuses = await Promise.all(Array.from({ length: 18 }, (_, at) => post(`/${at % 3}`, text(900 * KB))));
  expect(new Set(statuses)).toEqual(new Set([200]));
});

test("a flow that holds its share is refused large bodies, compressed ones too, until it lets go", async () => {
  const { post, release } = await serve({ waitMs: 300 });
  expect(await post("/a?keep", text(250 * KB))).toBe(200);
  const packed = gzipSync(text(250 * KB));
  const refused = [
    post("/a", text(50 * KB)),
    post("/a", text(1500 * KB)),
    post("/a", packed, { "content-encoding": "gzip" }),
  ];
  expect(await Promise.all(refused)).toEqual([503, 503, 503]);
  expect([await post("/a", text(KB)), await post("/b", text(250 * KB))]).toEqual([200, 200]);
  release();
  expect(await post("/a", text(1500 * KB))).toBe(200);
});

test("many small values count for the memory that they take", async () => {
  const { post } = await serve({ waitMs: 300 });
  expect(await post("/a?keep", `[${"{},".repeat(12_000)}0]`)).toBe(200);
  expect(await post("/a", text(50 * KB))).toBe(503);
});

test("a sender holds only what it has sent, and gives that back when it hangs up", async () => {
  const { post, stall } = await serve({});
  for (let count = 0; count < 10; count++) await stall("/a", KB);
  expect(await post("/a", text(900 * KB))).toBe(200);
  const hog = await stall("/a", 1000 * KB);
  const waiting = post("/a", text(900 * KB));
  hog.hangUp();
  expect(await waiting).toBe(200);
});

test("a sender that stalls is told so, and its room goes to the next", async () => {
  const { post, stall } = await serve({ stallMs: 1000 });
  const hog = await stall("/a", 1000 * KB);
  expect(await Promise.all([hog.status, post("/a", text(900 * KB))])).toEqual([408, 200]);
});
