import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { messageOf } from "@/lib/flow/step-error";
import { addPartsToPostgresql } from "./add-parts";
import { openBus, type Bus } from "./bus";
import { shareChanges } from "./share-changes";
import { KEY_FILE, keyFor } from "../base/secret-key";
import { StartupError } from "../base/startup-error";
import { createLocks } from "../base/locks";
import { TRANSACTION_LIMIT_MS, type Driver, type DatabaseSettings } from "./connect";
import type { PrismaClient } from "./generated/client";
import { PrismaClient as PostgresqlClient } from "./generated/postgresql/client";
import { insertByTuples } from "./insert-rows";
import { migrate } from "./migrate";
import { createPool, withLock } from "./postgresql-pool";
import { bytesInPostgresql } from "./file-bytes";

const CONNECTIONS = 8;
const TRANSACTION_WAIT_MS = 15_000;

/** The database as a message may name it, with no password. */
export function nameOf(url: string): string {
  const { database, host, port } = new pg.Client(url);
  return `"${database}" at ${host}:${port}`;
}

/** A process with another key could read no secret and no session that the others wrote. */
async function checkKey(client: pg.PoolClient, settings: DatabaseSettings): Promise<void> {
  const fingerprint = keyFor(settings, "fingerprint").toString("hex");
  await client.query(`CREATE TABLE IF NOT EXISTS "_Key" ("fingerprint" TEXT NOT NULL PRIMARY KEY)`);
  if (settings.isKeyLost) await client.query(`DELETE FROM "_Key"`);
  const [known] = (await client.query<{ fingerprint: string }>(`SELECT "fingerprint" FROM "_Key"`)).rows;
  if (!known) await client.query(`INSERT INTO "_Key" VALUES ($1)`, [fingerprint]);
  else if (known.fingerprint !== fingerprint)
    throw new StartupError(
      `This database is used with another secret key: set RUNNEL_SECRET_KEY to the one that its first server had, in that variable or in the file ${KEY_FILE} of its data folder, or start once with RUNNEL_KEY_LOST=true.`,
    );
}

/** Brings the tables up to date. Processes that start together take turns. Throws `StartupError`. */
export async function openPool(url: string, settings: DatabaseSettings): Promise<pg.Pool> {
  const pool = createPool(url, { max: CONNECTIONS, query_timeout: TRANSACTION_LIMIT_MS });
  try {
    await withLock(pool, "migrate", async (client) => {
      await migrate("postgresql", nameOf(url), {
        run: (script) => client.query(script),
        column: async (text) => (await client.query({ text, rowMode: "array" })).rows.flat(),
      });
      await checkKey(client, settings);
    });
    return pool;
  } catch (error) {
    await pool.end();
    throw cannotOpen(error);
  }
}

function cannotOpen(error: unknown): StartupError {
  if (error instanceof StartupError) return error;
  // A name with several addresses fails with an error for each, and no message of its own.
  const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new StartupError(
    `The PostgreSQL database cannot be opened (${reason}): start it, or correct DATABASE_URL, which must name a database that its user owns.`,
  );
}

export async function connectPostgresql(url: string, settings: DatabaseSettings): Promise<Driver> {
  const pool = await openPool(url, settings);
  const bus: Bus = await openBus(url, settings.takeoverMs).catch(async (error: unknown) => {
    await pool.end();
    throw cannotOpen(error);
  });
  const { changes, stop } = await shareChanges(bus);
  // The tables are in the first schema of the search path, which the address or the user may set.
  const schema = (await pool.query<{ name: string }>("SELECT current_schema() AS name")).rows[0]?.name;
  // Both clients are generated from the same models.
  const prisma = new PostgresqlClient({ adapter: new PrismaPg(pool, { schema }) }) as unknown as PrismaClient;
  const inTurn = createLocks();
  const transaction: Driver["transaction"] = (work) =>
    prisma.$transaction(work, { timeout: TRANSACTION_LIMIT_MS, maxWait: TRANSACTION_WAIT_MS });
  return {
    dialect: "postgresql",
    changes,
    bus,
    prisma,
    write: (work) => work(prisma),
    transaction,
    plain: { reader: prisma, transaction },
    insert: insertByTuples,
    addParts: addPartsToPostgresql(pool),
    fileBytes: bytesInPostgresql(pool),
    exclusively: (name, work) => inTurn(name, () => withLock(pool, name, work)),
    async close() {
      stop();
      await Promise.all([bus.close(), prisma.$disconnect()]);
      await pool.end();
    },
  };
}
