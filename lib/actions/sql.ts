import { z } from "zod";
import type { JsonObject } from "@/lib/flow/json";
import { jsonSchema } from "@/lib/flow/schema";
import { defineAction } from "./define-action";

export const SQL_TIMEOUT_MS = 30_000;
const MAX_SQL_LENGTH = 2 ** 20;
const MAX_STATEMENTS = 10_000;

const sql = z
  .string("Expected SQL, as text")
  .max(MAX_SQL_LENGTH, "Expected at most 1 MB of SQL. Pass large values as parameters");
const params = z.array(jsonSchema, "Expected a list, with a value for $1, then for $2, and so on");
const common = z.object({ connection: z.string(), timeoutMs: z.number().positive().optional() });

const WRITES = /\b(insert|update|delete|merge|into)\b|;\s*\S/i;
/** Any other name before a bracket may be a function that writes. */
const HARMLESS =
  /^(select|from|join|where|on|using|in|any|all|and|or|not|as|exists|over|filter|values|count|sum|avg|min|max|coalesce|cast|lower|upper|now|round|length|date_trunc)$/i;

const onlyReads = (text: string): boolean =>
  /^\s*(select|with|show)\b/i.test(text) &&
  !WRITES.test(text) &&
  [...text.matchAll(/(?<![\w"`])([\w"`]+)\s*\(/g)].every(([, name = ""]) => HARMLESS.test(name));

const onDatabase = {
  counts: "dbQueryCount" as const,
  unrecorded: ["timeoutMs"],
};

/** Gives the rows. Several statements are one transaction, and give the last one's. */
export const sqlQuery = defineAction<JsonObject[]>()({
  name: "sql.query",
  input: common.extend({ sql, params: params.nullish().transform((given) => given ?? []) }),
  touches: ({ connection }) => [["connection", connection]],
  changes: (input) => !onlyReads(input.sql),
  deed: ({ connection }) => `queries the database "${connection}"`,
  ...onDatabase,
});

/** Gives the rows of each statement. */
export const sqlTransaction = defineAction<JsonObject[][]>()({
  name: "sql.transaction",
  input: common.extend({
    statements: z
      .array(
        z.union(
          [sql.transform((text) => [text] as [string]), z.tuple([sql, params.nullish()])],
          "Expected [sql, params]",
        ),
        "Expected a list of [sql, params]",
      )
      .max(MAX_STATEMENTS, `Expected at most ${MAX_STATEMENTS} statements`),
  }),
  touches: ({ connection }) => [["connection", connection]],
  changes: () => true,
  deed: ({ connection }) => `runs a transaction on the database "${connection}"`,
  ...onDatabase,
});
