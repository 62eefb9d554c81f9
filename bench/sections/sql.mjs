import assert from "node:assert/strict";
import mysql from "mysql2/promise";
import pg from "pg";
import { startServer } from "../server.mjs";
import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";

const CHAIN_LENGTH = 10;
const TARGET_MS = 1.5;
const QUERY = "select concat('order ', cast(? as char(8))) as name";
const ROWS = [{ name: "order 7" }];

const DATABASES = {
  PostgreSQL: {
    type: "postgres",
    url: process.env.RUNNEL_TEST_DATABASE_URL,
    text: QUERY.replace("char", "varchar"),
    open: (url) => new pg.Pool({ connectionString: url }),
    ask: async (pool, text) => (await pool.query(text.replace("?", "$1"), ["7"])).rows,
  },
  MariaDB: {
    type: "mysql",
    url: process.env.RUNNEL_TEST_MYSQL_URL,
    text: QUERY,
    open: (url) => mysql.createPool(url),
    ask: async (pool, text) => (await pool.execute(text, ["7"]))[0],
  },
};

/** A step's cost is how much longer a webhook call takes with it than without it. */
async function measureOn(server, name, { type, url, text, open, ask }) {
  const { hostname: host, port, pathname, username, password } = new URL(url);
  const account = { user: decodeURIComponent(username), password: decodeURIComponent(password) };
  const place = { host, port: Number(port) || undefined, database: pathname.slice(1) || "mysql" };
  await server.api("POST", "/connections", { name: type, type, tls: "off", ...place, ...account });
  const step = { kind: "sql", config: { connection: type, query: text.replace("?", "{{input.id}}") } };
  const [none, many] = await Promise.all([0, CHAIN_LENGTH].map((length) => server.publish(Array(length).fill(step))));
  const pool = open(url);
  async function bare() {
    for (let count = 0; count < CHAIN_LENGTH; count++) assert.deepEqual(await ask(pool, text), ROWS);
  }
  const input = { id: "7" };
  const works = [() => none(input, input), () => many(input, ROWS), bare];
  try {
    await sampleInTurn(works, { rounds: 100 });
    const [noneMs, manyMs, bareMs] = (await sampleInTurn(works, { rounds: 100 })).map(median);
    const [stepMs, queryMs] = [(manyMs - noneMs) / CHAIN_LENGTH, bareMs / CHAIN_LENGTH];
    return {
      Database: name,
      Step: formatMs(stepMs),
      "Bare driver": formatMs(queryMs),
      Added: formatMs(stepMs - queryMs),
      Target: `at most ${formatMs(TARGET_MS)}`,
      Met: stepMs - queryMs <= TARGET_MS ? "yes" : "no",
    };
  } finally {
    await pool.end();
  }
}

export const sql = {
  about: `median time of a SQL step with one parameter, in a chain of ${CHAIN_LENGTH}, beside the same query from the driver's own pool`,
  async measure() {
    const atHand = Object.entries(DATABASES).filter(([, { url }]) => url);
    if (atHand.length === 0) return [{ Skipped: "Set RUNNEL_TEST_DATABASE_URL or RUNNEL_TEST_MYSQL_URL." }];
    const hosts = atHand.map(([, { url }]) => new URL(url).host);
    const server = await startServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: hosts.join() });
    try {
      const rows = [];
      for (const [name, database] of atHand) rows.push(await measureOn(server, name, database));
      return rows;
    } finally {
      await server.stop();
    }
  },
};
