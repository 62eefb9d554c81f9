import type { Duplex } from "node:stream";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import type { Statement } from "./statements";

/** Hears of each row as it arrives. It throws when there is no room for it. */
export type CountRow = (row: JsonObject) => void;

/** One open connection to a database. */
export interface Session {
  /** What the driver reads: the socket, or TLS over it. */
  stream: Duplex;
  run(statement: Statement, count: CountRow): Promise<JsonObject[]>;
  begin(readOnly: boolean): Promise<unknown>;
  end(verb: "commit" | "rollback"): Promise<unknown>;
  /** Makes it as it was when it was opened. */
  reset(): Promise<unknown>;
  /** Tells the server to stop what it is doing. Closing the socket would leave a query running. */
  cancel(): Promise<unknown>;
  close(): void;
}

/** A join can give two columns one name. The second becomes `id_2`, so that neither is lost. */
export function distinctNames(names: string[]): string[] {
  const [taken, seen] = [new Set(names), new Set<string>()];
  return names.map((name) => {
    if (!seen.has(name)) return (seen.add(name), name);
    let number = 2;
    while (taken.has(`${name}_${number}`)) number++;
    taken.add(`${name}_${number}`);
    return `${name}_${number}`;
  });
}

export const exactInteger = (text: string): Json => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text));

const TIME = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.(\d+))?(?:(Z)|([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?)?$/;

/** With microseconds where there are any. A time with an offset is given in UTC, and one like `infinity` as it is. */
export function isoTime(text: string): string {
  const [, day, time, digits = "", utc = "", sign, hours, minutes = 0, seconds = 0] = TIME.exec(text) ?? [];
  if (!day) return text;
  const fraction = digits.replace(/0+$/, "").padEnd(3, "0");
  if (!sign) return `${day}T${time}.${fraction}${utc}`;
  const offsetMs = Number(`${sign}1000`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  return new Date(Date.parse(`${day}T${time}Z`) - offsetMs).toISOString().replace(/\d+Z$/, `${fraction}Z`);
}

/** The bytes of a file value. */
export const bytesOfFile = (value: Json): Buffer | undefined =>
  isJsonObject(value) && typeof value.base64 === "string" && "contentType" in value
    ? Buffer.from(value.base64, "base64")
    : undefined;
