import type { SqlDialect } from "@/lib/flow/sql-tokens";
import type { Table } from "@/lib/sdk";
import type { ProjectServers } from ".";

const MAX_COLUMNS = 20_000;

/** Each gives the schema, if the table's name needs it, then the table, the column and its type. */
const COLUMNS: Record<SqlDialect, string> = {
  postgres: `select case when not pg_table_is_visible(c.oid) then n.nspname end, c.relname, a.attname, format_type(a.atttypid, a.atttypmod)
    from pg_class c join pg_namespace n on n.oid = c.relnamespace join pg_attribute a on a.attrelid = c.oid
    where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition and a.attnum > 0 and not a.attisdropped
      and n.nspname !~ '^(pg_|information_schema$)' and has_table_privilege(c.oid, 'select, insert, update, delete')
    order by 1 nulls first, 2, a.attnum`,
  mysql: `select null, table_name, column_name, cast(column_type as char) from information_schema.columns
    where table_schema = database() order by table_name, ordinal_position`,
};

export async function listTables(servers: ProjectServers, connection: string, dialect: SqlDialect): Promise<Table[]> {
  const queries: [string][] = [[`${COLUMNS[dialect]} limit ${MAX_COLUMNS}`]];
  const [rows = []] = await servers.sql({ connection, queries, timeoutMs: 15_000 }, new AbortController().signal);
  const tables = new Map<string, Table>();
  for (const row of rows) {
    const [schema, name, column, type] = Object.values(row) as [string | null, string, string, string];
    const key = JSON.stringify([schema, name]);
    const table = tables.get(key) ?? { schema, name, columns: [] };
    tables.set(key, table);
    table.columns.push({ name: column, type });
  }
  return [...tables.values()];
}
