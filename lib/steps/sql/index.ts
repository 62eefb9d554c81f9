import { Database } from "lucide";
import { z } from "zod";
import { SQL_TIMEOUT_MS, sqlQuery } from "@/lib/actions/sql";
import { targets } from "@/lib/actions/targets";
import { SQL_TYPES } from "@/lib/flow/connection-types";
import { defineStep } from "../define-step";
import { field } from "../field";
import { problemIf, requireText } from "../problems";
import { bindQuery, readQuery } from "./placeholders";

export const sql = defineStep({
  kind: "sql",
  label: "SQL",
  description: "Query PostgreSQL or MySQL",
  icon: { shape: Database, tone: "info" },
  group: "Connect",
  keywords: ["database", "db", "postgres", "postgresql", "mysql", "mariadb", "query", "select", "insert", "table"],
  config: z.object({
    connection: field(z.string().default(""), {
      label: "Connection",
      control: "connection",
      connectionTypes: SQL_TYPES,
    }),
    query: field(z.string().default(""), {
      label: "Query",
      control: "template-sql",
      help: "A placeholder is sent as a value, so it takes no quotes. The output is the rows.",
      placeholder: "select * from orders where id = {{input.id}}",
    }),
    timeoutMs: field(z.number().positive().default(SQL_TIMEOUT_MS), {
      label: "Timeout (ms)",
      control: "number",
      help: "At most 10 minutes. The database is then told to stop.",
      advanced: true,
    }),
  }),
  reach: ({ connection }) => targets("connection", connection),
  summary: ({ query }) => query.trim().slice(0, 200).replace(/\s+/g, " ") || "No query yet",
  check: ({ connection, query }) => [
    ...requireText(connection, "connection", "Choose the connection to the database."),
    ...requireText(query, "query", "Write the query."),
    ...problemIf(readQuery(query).fault?.message, { code: "INVALID_SETTING", field: "query", severity: "error" }),
  ],
  sends: ({ connection, query }, scope) => ({ connection, ...bindQuery(query, scope) }),
  run: async ({ config: { connection, query, timeoutMs }, scope, call }) => ({
    output: await call(sqlQuery, { connection, ...bindQuery(query, scope), timeoutMs }),
  }),
});
