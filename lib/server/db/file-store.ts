// A project keeps one copy of each file, for as long as a run has it or a flow's draft names it.
import { createHash, randomUUID } from "node:crypto";
import { fileIdOf } from "@/lib/flow/file";
import { SAMPLE_FILE } from "@/lib/flow/form-sample";
import { lazy } from "@/lib/flow/lazy";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { PIECE_BYTES, type FileWriter } from "@/lib/host/files";
import { countGarbage } from "../base/collect-garbage";
import { logFault } from "../base/log";
import type { Driver, Writer } from "./connect";
import { ROWS_A_STATEMENT } from "./insert-rows";
import { Prisma } from "./generated/client";

/** Time for an upload to end, and then for a run or a draft to take it. */
const UNCLAIMED_MS = 24 * 3_600_000;

export interface FoundFile {
  size: number;
  /** The range lies within the file. */
  read(start: number, end: number): Promise<Uint8Array>;
}

function* inBatches(ids: readonly string[]) {
  for (let at = 0; at < ids.length; at += ROWS_A_STATEMENT) yield ids.slice(at, at + ROWS_A_STATEMENT);
}

/** From now on these files last as long as the run. With `retryOf`, so do all of that run's. */
export async function holdFiles(
  db: Writer,
  { projectId, runId, retryOf }: { projectId: string; runId: string; retryOf?: string },
  ids: readonly string[] = [],
): Promise<void> {
  for (const batch of inBatches(ids)) {
    const rows = batch.map((id) => Prisma.sql`(${runId}, ${id}, ${projectId})`);
    await db.$executeRaw`INSERT INTO "RunFile" ("runId", "fileId", "projectId") VALUES ${Prisma.join(rows)} ON CONFLICT DO NOTHING`;
    await db.storedFile.updateMany({ where: { projectId, fileId: { in: batch } }, data: { keptUntilMs: 0 } });
  }
  if (retryOf)
    await db.$executeRaw`INSERT INTO "RunFile" ("runId", "fileId", "projectId")
      SELECT ${runId}, "fileId", "projectId" FROM "RunFile" WHERE "runId" = ${retryOf} ON CONFLICT DO NOTHING`;
}

export function createFileStore({ prisma, write, transaction, fileBytes }: Driver) {
  async function remove(key: string): Promise<void> {
    await fileBytes.remove(key);
    await write((db) => db.storedFile.deleteMany({ where: { key } }), { mayLag: true });
  }

  function create(projectId: string, maxBytes: number): FileWriter {
    const [key, hash] = [randomUUID(), createHash("sha256")];
    const keptUntilMs = () => Date.now() + UNCLAIMED_MS;
    let [size, index, isBegun] = [0, 0, false];
    // The row comes first, so that the bytes of an upload which a crash cuts off are found and deleted.
    const begin = lazy(() => {
      isBegun = true;
      const data = { key, projectId, size: 0, keptUntilMs: keptUntilMs() };
      return write((db) => db.storedFile.create({ data }), { mayLag: true });
    });
    const unwritten: Uint8Array[] = [];
    let chunk: Buffer | undefined;

    async function flush(isLast: boolean): Promise<void> {
      await begin();
      chunk ??= Buffer.allocUnsafeSlow(Math.min(size, PIECE_BYTES));
      const length = unwritten.splice(0).reduce((at, piece) => (chunk?.set(piece, at), at + piece.length), 0);
      await fileBytes.write(key, index++, chunk.subarray(0, length), isLast);
      countGarbage(length);
    }

    const abandon = async () =>
      void (isBegun && (await remove(key).catch((error) => logFault("deleting a file", error))));

    return {
      abandon,
      async add(bytes) {
        if (size + bytes.length > maxBytes)
          throw stepError("size", `The file is larger than the limit of ${formatBytes(maxBytes)}.`);
        hash.update(bytes);
        for (let at = 0; at < bytes.length;) {
          const piece = bytes.subarray(at, at + PIECE_BYTES - (size % PIECE_BYTES));
          unwritten.push(piece);
          at += piece.length;
          if ((size += piece.length) % PIECE_BYTES === 0) await flush(false);
        }
      },
      async finish() {
        const fileId = fileIdOf(hash.digest("hex"));
        const kept = { keptUntilMs: keptUntilMs() };
        const { count } = await write((db) => db.storedFile.updateMany({ where: { projectId, fileId }, data: kept }), {
          mayLag: true,
        });
        if (count > 0) await abandon();
        else {
          await flush(true);
          await write((db) => db.storedFile.update({ where: { key }, data: { fileId, size, ...kept } }));
        }
        isBegun = false;
        return { size, id: fileId };
      },
    };
  }

  async function find(projectId: string, fileId: string): Promise<FoundFile | undefined> {
    if (fileId === SAMPLE_FILE.id)
      return { size: SAMPLE_FILE.bytes.length, read: async (start, end) => SAMPLE_FILE.bytes.slice(start, end) };
    const row = await prisma.storedFile.findFirst({ where: { projectId, fileId } });
    if (!row) return undefined;
    const [{ key }, size] = [row, Number(row.size)];
    async function read(start: number, end: number): Promise<Uint8Array> {
      const pieces: Uint8Array[] = [];
      for (let at = start - (start % PIECE_BYTES); at < end; at += PIECE_BYTES) {
        const length = Math.min(PIECE_BYTES, size - at);
        const chunk = await fileBytes.read(key, at / PIECE_BYTES, length);
        if (chunk?.length !== length) throw stepError("unavailable", "The bytes of a stored file are missing.");
        pieces.push(chunk.subarray(Math.max(0, start - at), end - at));
        countGarbage(length);
      }
      return (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
    }
    return { size, read };
  }

  async function namedInDrafts(projectId: string): Promise<Set<string>> {
    const named = new Set<string>();
    const where = { projectId, text: { contains: '"file_' } };
    for (const { id } of await prisma.flow.findMany({ where, select: { id: true } })) {
      const flow = await prisma.flow.findUnique({ where: { id }, select: { text: true } });
      for (const [fileId] of flow?.text.matchAll(/file_[0-9a-f]{40}/g) ?? []) named.add(fileId);
    }
    return named;
  }

  /** Deletes the files that nothing needs any more. */
  async function sweep(signal?: AbortSignal): Promise<void> {
    const isLoose = Prisma.sql`"keptUntilMs" < ${BigInt(Date.now())} AND NOT EXISTS (SELECT 1 FROM "RunFile"
      WHERE "RunFile"."projectId" = "StoredFile"."projectId" AND "RunFile"."fileId" = "StoredFile"."fileId")`;
    const loose = await prisma.$queryRaw<{ key: string; projectId: string; fileId: string | null }[]>`
      SELECT "key", "projectId", "fileId" FROM "StoredFile" WHERE ${isLoose}`;
    const named = new Map<string, Set<string>>();
    for (const { key, projectId, fileId } of loose) {
      if (signal?.aborted) return;
      if (!named.has(projectId)) named.set(projectId, await namedInDrafts(projectId));
      if (fileId && named.get(projectId)?.has(fileId)) continue;
      // Once it has no id, nobody can take it up again.
      const count = await write(
        (db) => db.$executeRaw`UPDATE "StoredFile" SET "fileId" = NULL WHERE "key" = ${key} AND ${isLoose}`,
      );
      if (count > 0) await remove(key);
    }
  }

  return {
    create,
    find,
    sweep,

    hold: (projectId: string, runId: string, ids: readonly string[]) =>
      transaction((db) => holdFiles(db, { projectId, runId }, ids)),

    /** The size of the files that a flow's runs have, and of the project's uploads that no run has taken. */
    async bytesKeptFor(projectId: string, flowId: string): Promise<number> {
      const [{ bytes }] = await prisma.$queryRaw<[{ bytes: bigint | null }]>`
        SELECT CAST(SUM("size") AS BIGINT) AS "bytes" FROM "StoredFile" WHERE "projectId" = ${projectId}
        AND ("keptUntilMs" > 0 OR "fileId" IN (SELECT "fileId" FROM "RunFile" JOIN "Run" ON "Run"."id" = "runId"
          WHERE "flowId" = ${flowId} AND "Run"."projectId" = ${projectId}))`;
      return Number(bytes);
    },

    /** Those of these files that the run may open. */
    async heldBy(runId: string, ids: readonly string[]): Promise<string[]> {
      const held: string[] = [];
      for (const batch of inBatches(ids)) {
        const rows = await prisma.runFile.findMany({ where: { runId, fileId: { in: batch } } });
        held.push(...rows.map(({ fileId }) => fileId));
      }
      return held;
    },
  };
}
