import pg from "pg";
import { logFault } from "../base/log";
import { withoutNul } from "./without-nul";

const CONNECT_TIMEOUT_MS = 10_000;
const KEEP_ALIVE_MS = 10_000;

class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    // A connection that breaks while it is lent out fails its query. With no listener it would end the process too.
    this.on("error", () => {});
  }

  override query(...args: unknown[]): never {
    const [query, values] = args as [string | pg.QueryConfig, unknown];
    if (Array.isArray(values)) args[1] = values.map(withoutNul);
    else if (typeof query === "object" && query.values) args[0] = { ...query, values: query.values.map(withoutNul) };
    return Reflect.apply(super.query, this, args) as never;
  }
}

export function createPool(connectionString: string, config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    Client,
    application_name: "runnel",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    ...config,
  });
  return pool.on("error", (error) => logFault("keeping a connection to the database", error));
}

/** Holds a lock that every process sharing the database respects. It ends with the connection, however that ends. */
export async function withLock<Result>(pool: pg.Pool, name: string, work: (client: pg.PoolClient) => Promise<Result>) {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtext($1))", [`runnel ${name}`]);
    return await work(client);
  } finally {
    client.release(true);
  }
}
