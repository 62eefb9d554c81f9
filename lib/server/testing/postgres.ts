import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import pg from "pg";
import { onTestFinished } from "vitest";

/** Any database of a server on which its user may create others. Without it, the tests that need one are skipped. */
const SERVER = process.env.RUNNEL_TEST_DATABASE_URL ?? "";
export const hasPostgres = SERVER !== "";

/** Gives the rows as arrays. */
export async function query(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query({ text, rowMode: "array" })).rows;
  } finally {
    await client.end();
  }
}

/** An empty database, with the settings that every process on it needs. */
export async function createPostgres() {
  const name = `runnel_test_${randomBytes(6).toString("hex")}`;
  await query(SERVER, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(SERVER), { pathname: name }).href;
  return {
    url,
    environment: { DATABASE_URL: url, RUNNEL_SECRET_KEY: "the key that the tests share, 0123" },
    drop: async () => void (await query(SERVER, `DROP DATABASE ${name} WITH (FORCE)`)),
  };
}

export async function ownPostgres() {
  const database = await createPostgres();
  onTestFinished(database.drop);
  return database;
}

/** Another way to a database, which a test can cut and mend. */
export async function ownCable(url: string) {
  const { hostname, port } = new URL(url);
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return near.resetAndDestroy();
    const far = connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    for (const socket of [near, far])
      sockets.add(socket.on("error", () => {}).on("close", () => (near.destroy(), far.destroy())));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut(): void {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => void (cut(), server.close()));
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: Object.assign(new URL(url), { host }).href, cut, mend: () => void (isCut = false) };
}
