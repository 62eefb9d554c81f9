import { once } from "node:events";
import type { Socket } from "node:net";
import pg from "pg";
import type { Json, JsonDraft } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";
import type { SqlSettings } from "../../db/resource";
import { dial } from "../egress/dial";
import type { Endpoint } from "./endpoint";
import { readArray, READERS, toParameter } from "./postgres-values";
import { bytesOfFile, distinctNames, type Session } from "./session";

const CANCEL_REQUEST = 80_877_102;
const AS_TEXT = { getTypeParser: () => (text: string) => text };

function explain(thrown: unknown): unknown {
  if (!(thrown instanceof pg.DatabaseError)) return thrown;
  const { message, code, detail, hint } = thrown;
  const cure = code === "42P18" ? "Say its type after the placeholder, as in ::text." : hint;
  const sentences = [`${message} (${code}).`, detail, cure].flatMap((text) => text?.slice(0, 1000) ?? []);
  return stepError("exception", `PostgreSQL says: ${sentences.join(" ")}`);
}

/** The types that the server takes a statement's parameters for. */
const parameterTypes = (client: pg.Client, text: string) =>
  new Promise<number[]>((resolve, reject) => {
    let types: number[] = [];
    const note = (message: { dataTypeIDs: number[] }) => (types = message.dataTypeIDs);
    client.query({
      submit(connection: pg.Connection) {
        connection.once("parameterDescription", note);
        connection.parse({ name: "", text, types: [] }, true);
        connection.describe({ type: "S", name: "" }, true);
        connection.sync();
      },
      handleRowDescription() {},
      handleError: (error: Error) => (client.connection.off("parameterDescription", note), reject(error)),
      handleReadyForQuery: () => resolve(types),
    });
  });

export async function openSession(endpoint: Endpoint<SqlSettings>, socket: Socket): Promise<Session> {
  const { host, port, user, database, tls, ca, password } = endpoint;
  const address = socket.remoteAddress ?? "";
  const client = new pg.Client({
    ...{ host, port, user, database, sslnegotiation: "postgres" },
    // An empty one would be looked for in this server's own environment and .pgpass.
    password: () => password,
    ssl: tls !== "off" && { rejectUnauthorized: tls === "verify", ca: ca || undefined },
    // The driver asks its socket to connect, and this one has.
    stream: () => Object.assign(socket, { connect: () => process.nextTick(() => socket.emit("connect")) }),
  });
  // In place of what it would take from this server's PG… variables. DISCARD ALL goes back to these.
  Object.assign(client, { getStartupConf: () => ({ user, database, application_name: "Runnel", DateStyle: "ISO" }) });
  client.on("error", () => socket.destroy());
  await client.connect();

  const elements = new Map<number, number | undefined>();
  /** The type of an array's elements. Users' own types have numbers that only the database knows. */
  async function elementOf(type: number): Promise<number | undefined> {
    if (!READERS.has(type) && !elements.has(type)) {
      const text =
        "select typelem from pg_catalog.pg_type where oid = $1 and typcategory = 'A' and typdelim = ',' and typstorage <> 'p'";
      elements.set(type, (await client.query<{ typelem: number }>(text, [type])).rows[0]?.typelem);
    }
    return elements.get(type);
  }

  async function parametersOf(text: string, values: Json[]): Promise<unknown[]> {
    const dependsOnType = values.some((value) => Array.isArray(value) || bytesOfFile(value));
    const types = dependsOnType ? await parameterTypes(client, text) : [];
    for (const type of types) await elementOf(type);
    return values.map((value, at) => toParameter(value, types[at], elements.get(types[at] ?? 0)));
  }

  const run: Session["run"] = async ({ text, values }, count) => {
    const config = {
      text,
      values: await parametersOf(text, values),
      rowMode: "array",
      queryMode: "extended",
      types: AS_TEXT,
    };
    const rows: JsonDraft[] = [];
    let columns: { name: string; type: number }[] = [];
    await new Promise((resolve, reject) => {
      const query = new pg.Query(config).on("error", reject).on("end", resolve);
      query.on("row", (cells: (string | null)[], result) => {
        try {
          if (rows.length === 0) {
            const fields = result?.fields ?? [];
            columns = distinctNames(fields.map(({ name }) => name)).map((name, at) => ({
              name,
              type: fields[at]?.dataTypeID ?? 0,
            }));
          }
          const read = (cell: string | null = null, type: number) =>
            cell === null ? null : (READERS.get(type) ?? String)(cell);
          const row = Object.fromEntries(columns.map(({ name, type }, at) => [name, read(cells[at], type)]));
          count(row);
          rows.push(row);
        } catch (error) {
          query.removeAllListeners("row").on("row", () => {});
          reject(error);
        }
      });
      client.query(query);
    });
    for (const { name, type } of columns) {
      const element = await elementOf(type);
      if (element === undefined) continue;
      for (const row of rows) if (row[name] !== null) row[name] = readArray(row[name] as string, element);
    }
    return rows;
  };

  const explained = <Result>(work: Promise<Result>) => work.catch((error: unknown) => Promise.reject(explain(error)));
  return {
    stream: client.connection.stream,
    run: (statement, count) => explained(run(statement, count)),
    // After its first query, a transaction cannot be made writable.
    begin: (readOnly) => client.query(readOnly ? "begin read only; select 1" : "begin"),
    end: (verb) => explained(client.query(verb)),
    reset: () => client.query("discard all"),
    async cancel() {
      const { processID, secretKey } = client as unknown as { processID: number; secretKey: number };
      const request = Buffer.alloc(16);
      [16, CANCEL_REQUEST, processID, secretKey].forEach((number, at) => request.writeInt32BE(number, at * 4));
      const other = await dial([address], port);
      other.setTimeout(5000, () => other.destroy()).write(request);
      await once(other.resume(), "close");
    },
    close: () => void client.end().catch(() => {}),
  };
}
