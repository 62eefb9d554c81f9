import pg from "pg";
import { fileValue } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";
import { jsonToText, parseJson, stringifyOutgoing } from "@/lib/flow/json-text";
import { bytesOfFile, exactInteger, isoTime } from "./session";

const { builtins: TYPE, getTypeParser } = pg.types;
const TEXT_ARRAY = 1009 as typeof TYPE.TEXT;

type Read = (text: string) => Json;
const same: Read = (text) => text;
/** JSON has no NaN or Infinity. */
const float: Read = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);

/** By type. Any other is text, unless it is an array. */
export const READERS = new Map<number, Read>([
  [TYPE.BOOL, (text) => text === "t"],
  [TYPE.BYTEA, (text) => fileValue(null, "", getTypeParser(TYPE.BYTEA)(text) as Buffer)],
  ...[TYPE.INT2, TYPE.INT4, TYPE.INT8, TYPE.OID].map((type) => [type, exactInteger] as const),
  ...[TYPE.FLOAT4, TYPE.FLOAT8].map((type) => [type, float] as const),
  ...[TYPE.JSON, TYPE.JSONB].map((type) => [type, (text: string) => parseJson(text)] as const),
  ...[TYPE.TIMESTAMP, TYPE.TIMESTAMPTZ].map((type) => [type, isoTime] as const),
  ...[TYPE.TEXT, TYPE.VARCHAR, TYPE.BPCHAR, TYPE.NUMERIC, TYPE.DATE, TYPE.UUID].map((type) => [type, same] as const),
]);

export function readArray(text: string, element: number): Json {
  const read = READERS.get(element) ?? same;
  const convert = (item: unknown): Json =>
    Array.isArray(item) ? item.map(convert) : item === null ? null : read(item as string);
  return convert(getTypeParser(TEXT_ARRAY)(text));
}

/** A list is an array only where the statement wants one, which is when `element` is given. Elsewhere it is JSON. */
export function toParameter(value: Json, type?: number, element?: number): unknown {
  if (value === null) return null;
  if (Array.isArray(value) && element !== undefined) {
    const isJson = element === TYPE.JSON || element === TYPE.JSONB;
    return value.map((item) =>
      isJson && item !== null ? stringifyOutgoing(item) : toParameter(item, element, element),
    );
  }
  return (type === TYPE.BYTEA && bytesOfFile(value)) || jsonToText(value);
}
