import { randomBytes } from "node:crypto";
import { join } from "node:path";
import pg from "pg";
import { startProcess } from "../process.mjs";
import { COMMAND, startServer } from "../server.mjs";
import { compare } from "../table.mjs";
import { forMs, median, ratePerSecond, sample } from "../timing.mjs";
import { ORDER, publishWorkload } from "../workloads.mjs";

const PLACES = 8;
const WAIT_MS = 250;
const LOAD_MS = 10_000;
const TARGET_MS = 25;
const WAITING = { scripts: [`await sleep(${WAIT_MS})\nresult = input.n`], input: { n: 1 }, answer: 1 };

async function measureOn(DATABASE_URL) {
  const shared = { DATABASE_URL, RUNNEL_SECRET_KEY: randomBytes(32).toString("hex"), RUNNEL_MAX_ACTIVE_RUNS: PLACES };
  const server = await startServer(shared, ["--no-worker"]);
  const workers = [];
  async function addWorker() {
    const env = { ...shared, PORT: "0", RUNNEL_DATA_DIR: join(server.dataDir, `worker-${workers.length}`) };
    workers.push(await startProcess(process.execPath, [COMMAND, "worker"], env, /(http:\/\/\S+)/));
  }
  try {
    const [order, waiting] = [await publishWorkload(server, ORDER), await publishWorkload(server, WAITING)];
    async function rate() {
      await ratePerSecond(waiting, 4 * PLACES, forMs(LOAD_MS / 2));
      return ratePerSecond(waiting, 4 * PLACES, forMs(LOAD_MS));
    }
    await addWorker();
    await sample(order, 300);
    const orderMs = median(await sample(order, 300));
    const one = await rate();
    await addWorker();
    const format = (count) => count.toFixed(1);
    return [
      compare("W1 through the queue, p50", orderMs, TARGET_MS, { against: "The target", atMost: 1 }),
      compare("Runs a second with two workers", await rate(), one, { against: "One", format, atLeast: 1.8 }),
    ];
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await server.stop();
  }
}

export const queue = {
  about: `one server, and workers of ${PLACES} places each, on PostgreSQL; a run of the second row waits ${WAIT_MS} ms`,
  async measure() {
    const url = process.env.RUNNEL_TEST_DATABASE_URL;
    if (!url) return [{ Skipped: "Set RUNNEL_TEST_DATABASE_URL to a database whose user may create others." }];
    const name = `runnel_bench_${randomBytes(6).toString("hex")}`;
    const admin = new pg.Pool({ connectionString: url });
    await admin.query(`CREATE DATABASE ${name}`);
    try {
      return await measureOn(Object.assign(new URL(url), { pathname: name }).href);
    } finally {
      await admin.query(`DROP DATABASE ${name} WITH (FORCE)`);
      await admin.end();
    }
  },
};
