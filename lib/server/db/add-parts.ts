// These go past Prisma, which keeps the values of its last hundred statements in memory for its error reports.
import type pg from "pg";
import type { Driver } from "./connect";
import type { SqliteHandle } from "./sqlite-handle";
import type { Part } from "./value-table";

const INSERT = `INSERT INTO "RunPart" ("runId", "projectId", "name", "text")`;
const OR_REPLACE = `ON CONFLICT ("runId", "name") DO UPDATE SET "text" = excluded."text" WHERE "RunPart"."text" <> excluded."text"`;

const OF_HELD_RUN = `${INSERT} SELECT "runId", "projectId", ?, ? FROM "PendingRun" WHERE "runId" = ? AND "holder" = ? ${OR_REPLACE}`;

export const addPartsToSqlite = (handle: SqliteHandle) => (runId: string, holder: string, parts: Part[]) =>
  handle.runEach(
    OF_HELD_RUN,
    parts.map(({ name, text }) => [name, text, runId, holder]),
  );

export const addPartsToPostgresql =
  (pool: pg.Pool): Driver["addParts"] =>
  async (runId, holder, parts) => {
    // One statement cannot write a row twice.
    const unique = [...new Map(parts.map(({ name, text }) => [name, text]))];
    const tuples = unique.map((_, at) => `($${2 * at + 3}, $${2 * at + 4})`);
    await pool.query(
      `${INSERT} SELECT "runId", "projectId", column1, column2 FROM "PendingRun", (VALUES ${tuples.join()}) AS parts
        WHERE "runId" = $1 AND "holder" = $2 FOR SHARE OF "PendingRun" ${OR_REPLACE}`,
      [runId, holder, ...unique.flat()],
    );
  };
