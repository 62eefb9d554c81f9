import { sqlQuery, sqlTransaction } from "@/lib/actions/sql";
import { fileValue, isFile, isStored } from "@/lib/flow/file";
import { readFile } from "@/lib/host/files";
import { performer, type Performance } from "./performer";
import type { SqlRequest } from "./servers";

/** A database gets a stored file's bytes, as its id would open nothing later. Together they are held to a response's size. */
async function ask({ queries: given, ...rest }: SqlRequest, { world, caller: { warn }, signal }: Performance) {
  let room = world.egress.limits.responseBytes;
  const queries: SqlRequest["queries"] = [];
  for (const [sql, params] of given) {
    const values = [...(params ?? [])];
    for (const [at, value] of values.entries()) {
      if (!isFile(value) || !isStored(value)) continue;
      const bytes = await readFile(world.files, value, room);
      room -= bytes.length;
      values[at] = fileValue(value.filename, value.contentType, bytes);
    }
    queries.push([sql, values]);
  }
  return world.servers().sql({ ...rest, queries, warn }, signal);
}

export const sqlPerformers = [
  performer(
    sqlQuery,
    async ({ sql, params, ...rest }, call) => (await ask({ ...rest, queries: [[sql, params]] }, call))[0] ?? [],
  ),
  performer(sqlTransaction, ({ statements, ...rest }, call) => ask({ ...rest, queries: statements }, call)),
];
