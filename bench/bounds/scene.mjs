import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../server.mjs";
import { timeMs } from "../timing.mjs";

const PATIENCE_MS = 300_000;

export async function until(isDone) {
  for (const endMs = performance.now() + PATIENCE_MS; !(await isDone()); await sleep(50))
    if (performance.now() > endMs) throw new Error(`This never came true: ${isDone}`);
}

/** A new server, an API on loopback for its flows to call, and the gauges that scenes read. */
export async function startScene() {
  const routes = new Map();
  const upstream = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://upstream");
    const { answer, calls } = routes.get(pathname);
    const call = { headers: request.resume().headers, query: searchParams };
    const value = await answer(call, calls.push(call));
    response.setHeader("content-type", "application/json").end(JSON.stringify(value ?? null));
  });
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${upstream.address().port}`;
  const server = await startServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: host });

  return {
    server,
    /** An address that answers with the JSON of `answer(call, count)`. */
    route(answer = () => null) {
      const [path, calls] = [`/${randomUUID()}`, []];
      routes.set(path, { answer, calls });
      return { url: `http://${host}${path}`, calls };
    },
    /** The most that the server's own process has held. */
    peakMib: () => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] / 1024,
    diskMib: () =>
      readdirSync(server.dataDir).reduce((sum, name) => sum + statSync(join(server.dataDir, name)).size, 0) / 2 ** 20,
    /** The longest that a health call waited while `work` went on. */
    async stallMs(work) {
      let [longest, isOver] = [0, false];
      async function watch() {
        for (; !isOver; await sleep(50))
          longest = Math.max(longest, await timeMs(() => server.send("GET", "/api/health")));
      }
      await Promise.all([watch(), work().finally(() => (isOver = true))]);
      return longest;
    },
    async stop() {
      await server.stop();
      upstream.close().closeAllConnections();
    },
  };
}
