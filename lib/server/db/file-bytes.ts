// Where the bytes of stored files are: in the data folder, or with PostgreSQL in the database, which every machine reaches.
import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { PIECE_BYTES } from "@/lib/host/files";

export const FILES_FOLDER = "files";

/** A file is written and read in chunks of `PIECE_BYTES`. Only its last may be shorter. */
export interface FileBytes {
  /** All of the file is on disk once its last chunk is written. */
  write(key: string, index: number, chunk: Uint8Array, isLast: boolean): Promise<void>;
  /** Gives nothing when the file has gone. */
  read(key: string, index: number, length: number): Promise<Uint8Array | undefined>;
  remove(key: string): Promise<void>;
}

type Handle = Awaited<ReturnType<typeof open>>;

async function withFile<Result>(path: string, flags: string, work: (handle: Handle) => Promise<Result>) {
  const handle = await open(path, flags, 0o600);
  return work(handle).finally(() => handle.close());
}

export function bytesInFolder(dataDir: string): FileBytes {
  const folder = join(dataDir, FILES_FOLDER);
  return {
    async write(key, index, chunk, isLast) {
      if (index === 0) await mkdir(folder, { recursive: true, mode: 0o700 });
      await withFile(join(folder, key), "a", async (handle) => {
        await handle.appendFile(chunk);
        if (isLast) await handle.datasync();
      });
      // The file's name is the folder's to keep. Windows cannot sync a folder.
      if (isLast && process.platform !== "win32") await withFile(folder, "r", (handle) => handle.sync());
    },
    read: (key, index, length) =>
      withFile(join(folder, key), "r", async (handle) => {
        const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafeSlow(length), 0, length, index * PIECE_BYTES);
        return buffer.subarray(0, bytesRead);
      }).catch((error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? undefined : Promise.reject(error))),
    remove: (key) => rm(join(folder, key), { force: true }),
  };
}

/** Past Prisma, which would copy each chunk several times as text. */
export const bytesInPostgresql = (pool: Pick<pg.Pool, "query">): FileBytes => ({
  write: async (key, index, chunk) =>
    void (await pool.query(`INSERT INTO "FileChunk" ("key", "index", "bytes") VALUES ($1, $2, $3)`, [
      key,
      index,
      chunk,
    ])),
  async read(key, index) {
    const text = `SELECT "bytes" FROM "FileChunk" WHERE "key" = $1 AND "index" = $2`;
    return (await pool.query<{ bytes: Buffer }>(text, [key, index])).rows[0]?.bytes;
  },
  remove: async (key) => void (await pool.query(`DELETE FROM "FileChunk" WHERE "key" = $1`, [key])),
});
