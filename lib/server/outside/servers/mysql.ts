import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import mysql, { type FieldPacket } from "mysql2";
import { fileValue } from "@/lib/flow/file";
import type { Json, JsonObject } from "@/lib/flow/json";
import { jsonToText, parseJson } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import type { SqlSettings } from "../../db/resource";
import { codeOf, type Endpoint } from "./endpoint";
import { createComparer } from "./mysql-comparisons";
import { isZoned, withTimesInUtc } from "./mysql-times";
import { bytesOfFile, distinctNames, exactInteger, isoTime, type CountRow, type Session } from "./session";
import type { Statement } from "./statements";

const { Types } = mysql;
/** Statements that cannot change the session's database, which a reset leaves as it is. */
const STAYING_VERBS = new Set(["select", "with", "(", "insert", "replace", "update", "delete"]);

/** The shortest number that is the same in single precision: 0.1, and not 0.10000000149. */
const shortFloat = (value: number) =>
  [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((short) => Math.fround(short) === value) ??
  value;

function read(cell: unknown, { columnType, extendedFormat }: FieldPacket): Json {
  if (cell === null) return null;
  if (columnType === Types.JSON || extendedFormat === "json") return parseJson(String(cell));
  if (columnType === Types.LONGLONG) return exactInteger(String(cell));
  if (columnType === Types.FLOAT) return shortFloat(cell as number);
  if (columnType === Types.DATETIME) return isoTime(cell as string);
  if (columnType === Types.TIMESTAMP) return isoTime(`${cell as string}Z`);
  if (!Buffer.isBuffer(cell)) return cell as Json;
  return columnType === Types.BIT ? exactInteger(`0x0${cell.toString("hex")}`) : fileValue(null, "", cell);
}

const toParameter = (value: Json) =>
  typeof value === "object"
    ? value && (bytesOfFile(value) ?? jsonToText(value))
    : typeof value === "bigint"
      ? String(value)
      : value;

function explain(thrown: unknown): unknown {
  const { sqlMessage, code } = thrown as { sqlMessage?: string; code?: string };
  return sqlMessage ? stepError("exception", `MySQL says: ${sqlMessage.slice(0, 1000)} (${code}).`) : thrown;
}

async function connect({ host, port, user, database, password, tls, ca }: Endpoint<SqlSettings>, socket: Socket) {
  const isChecked = tls === "verify";
  const connection = mysql.createConnection({
    ...{ host, port, user, database, password },
    // For a host that is an address, the driver gives TLS no name, and Node.js then checks the certificate against this.
    stream: Object.assign(socket, { _host: host }),
    ssl: tls === "off" ? undefined : { rejectUnauthorized: isChecked, verifyIdentity: isChecked, ca: ca || undefined },
    // A server could otherwise ask for any file of this machine.
    flags: ["-LOCAL_FILES"],
    // The code that it would write for reading rows holds names that the server chose.
    disableEval: true,
    ...{ supportBigNumbers: true, bigNumberStrings: true, dateStrings: true, jsonStrings: true, rowsAsArray: true },
  });
  connection.on("error", () => socket.destroy());
  await connection.promise().connect();
  return connection;
}

export async function openSession(endpoint: Endpoint<SqlSettings>, socket: Socket): Promise<Session> {
  const connection = await connect(endpoint, socket);
  const plain = connection.promise();
  // A TIMESTAMP comes in the session's zone, and does not say which that is. Without autocommit, a reset would undo a write.
  const prepare = () => plain.query("set names utf8mb4, time_zone = '+00:00', autocommit = 1");
  await prepare();
  const valuesOf = createComparer(async (sql) => (await plain.query(sql))[0] as unknown as string[][]);

  const send = (text: string, values: Json[], count: CountRow) =>
    new Promise<JsonObject[]>((resolve, reject) => {
      let [rows, fields, names]: [JsonObject[], FieldPacket[], string[]] = [[], [], []];
      // Some statements cannot be prepared, and with no values there is nothing to bind.
      const query = values.length > 0 ? connection.execute(text, values.map(toParameter)) : connection.query(text);
      query.on("error", reject).on("end", () => resolve(rows));
      query.on("fields", (given?: FieldPacket[]) => {
        if (given) [rows, fields, names] = [[], given, distinctNames(given.map(({ name }) => name))];
      });
      query.on("result", (cells: unknown) => {
        if (!Array.isArray(cells)) return;
        try {
          const row = Object.fromEntries(fields.map((field, at) => [names[at], read(cells[at], field)])) as JsonObject;
          count(row);
          rows.push(row);
        } catch (error) {
          query.removeAllListeners("result");
          reject(error);
        }
      });
    });

  /** A query that only reads does not refuse a time with a zone. It warns, and compares it as if it had no zone. */
  async function warningsOfTimes({ verb, values }: Statement): Promise<string[]> {
    if (!["select", "with", "("].includes(verb) || !values.some((value) => isZoned(value) && !value.endsWith("Z")))
      return [];
    const [warnings] = (await plain.query("show warnings")) as unknown as [
      [level: string, code: number, text: string][],
    ];
    return warnings.map(([, , text]) => text);
  }

  async function run(statement: Statement, count: CountRow): Promise<JsonObject[]> {
    const { text, values, places } = statement;
    let inUtc: Json[] | undefined;
    try {
      const rows = await send(text, values, count);
      inUtc = withTimesInUtc(await warningsOfTimes(statement), values, places);
      if (!inUtc) return rows;
    } catch (error) {
      inUtc = withTimesInUtc(codeOf(error) === "ER_TRUNCATED_WRONG_VALUE" ? [String(error)] : [], values, places);
      if (!inUtc) throw explain(error);
    }
    return run({ ...statement, values: inUtc }, count);
  }

  let mayHaveMoved = false;
  return {
    stream: (connection as unknown as { stream: Duplex }).stream,
    async run(statement, count) {
      mayHaveMoved ||= !STAYING_VERBS.has(statement.verb);
      return run({ ...statement, values: await valuesOf(statement) }, count);
    },
    begin: (readOnly) => plain.query(readOnly ? "start transaction read only" : "start transaction"),
    end: (verb) => plain.query(verb).catch((error: unknown) => Promise.reject(explain(error))),
    async reset() {
      await plain.reset();
      await prepare();
      if (mayHaveMoved) await plain.query(`use ${mysql.escapeId(endpoint.database, true)}`);
      mayHaveMoved = false;
    },
    async cancel() {
      const own = await endpoint.dial();
      try {
        await (
          await connect(endpoint, own)
        )
          .promise()
          .query({ sql: `kill ${Number(connection.threadId)}`, timeout: 5000 });
      } finally {
        own.destroy();
      }
    },
    close: () => connection.end(() => socket.destroy()),
  };
}
