import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { request } from "undici";
import { startServer } from "../server.mjs";
import { compare } from "../table.mjs";

const MEGABYTES = Number(process.env.RUNNEL_BENCH_FILE_MB ?? 1000);
const BLOCK = randomBytes(2 ** 20);
const TYPE = { "content-type": "application/octet-stream" };

/** `mark` makes it another file, so that none is skipped as one that is already stored. */
function* blocks(count, mark) {
  yield Buffer.from(mark);
  for (let at = 0; at < count; at++) yield BLOCK;
}

async function digestOf(pieces) {
  const hash = createHash("md5");
  for await (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}

const mibOf = async (pid) => (await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)])).stdout / 1024;

async function passThrough(server) {
  const api = createServer(async (incoming, outgoing) => {
    const count = Number(incoming.url.slice(1));
    const isWhole = (await digestOf(incoming)) === (await digestOf(blocks(count, "in")));
    Readable.from(blocks(count, "out")).pipe(outgoing.writeHead(isWhole ? 200 : 400, TYPE));
  });
  await once(api.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${api.address().port}/{{event.query.count}}`;
  const put = { method: "PUT", url, bodyType: "file", files: "stored", timeoutMs: 600_000 };
  const steps = [
    { kind: "http", config: put },
    { kind: "respond", config: { bodyType: "file" } },
  ];
  const { path } = await server.deploy(steps, { files: "stored" });
  async function pass(count) {
    const body = Readable.from(blocks(count, "in"));
    const answer = await request(`${server.url}${path}?count=${count}`, { method: "POST", headers: TYPE, body });
    assert.equal(await digestOf(answer.body), await digestOf(blocks(count, "out")));
  }

  try {
    await pass(1);
    const before = await mibOf(server.pid);
    const passing = pass(MEGABYTES).then(() => true);
    let peak = before;
    while (!(await Promise.race([passing, sleep(100)]))) peak = Math.max(peak, await mibOf(server.pid));
    return peak - before;
  } finally {
    api.close();
  }
}

export const streaming = {
  about: `a file of ${MEGABYTES} MB goes into a webhook and on to an API, whose answer of that size goes to the caller`,
  async measure() {
    const DATABASE_URL = process.env.RUNNEL_BENCH_FILE_DATABASE_URL;
    const server = await startServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1", DATABASE_URL });
    const growth = await passThrough(server).finally(server.stop);
    const format = (mib) => `${Math.round(mib)} MiB`;
    return [
      compare("The server's growth at its peak", growth, 1e8 / 2 ** 20, { against: "The target", format, atMost: 1 }),
    ];
  },
};
