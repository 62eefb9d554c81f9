import { randomBytes } from "node:crypto";
import mysql from "mysql2/promise";
import { createPostgres, hasPostgres, query } from "./postgres";

/** A server on which its user may do everything. Without it, the tests that need one are skipped. */
const MYSQL = process.env.RUNNEL_TEST_MYSQL_URL ?? "";

/** Those at hand. */
export const SQL_SERVERS = [...(hasPostgres ? ["postgres"] : []), ...(MYSQL ? ["mysql"] : [])];

async function askMysql(sql: string): Promise<unknown[][]> {
  const client = await mysql.createConnection({ uri: MYSQL, multipleStatements: true, rowsAsArray: true });
  return (await client.query(sql).finally(() => client.end()))[0] as unknown[][];
}

async function createMysql() {
  const [name, password] = [`runnel_${randomBytes(6).toString("hex")}`, "an-uncommon-password"];
  await askMysql(
    `create database ${name} character set utf8mb4; create user ${name} identified by '${password}'; grant all on ${name}.* to ${name}`,
  );
  const url = Object.assign(new URL(MYSQL), { pathname: name, username: name, password }).href;
  return { url, drop: async () => void (await askMysql(`drop database ${name}; drop user ${name}`)) };
}

/** An empty database, with the fields of a connection to it. `ask` goes past Runnel, and gives rows as arrays. */
export async function createSqlDatabase(type: "postgres" | "mysql") {
  const { url, drop } = await (type === "mysql" ? createMysql() : createPostgres());
  const { hostname: host, port, pathname, username, password } = new URL(url);
  const [user = "", secret] = [username, password].map(decodeURIComponent);
  const connection = {
    type,
    host,
    port: Number(port) || undefined,
    database: pathname.slice(1),
    user,
    password: secret,
    tls: "off" as const,
  };
  return { url, drop, connection, ask: (sql: string) => (type === "mysql" ? askMysql(sql) : query(url, sql)) };
}
