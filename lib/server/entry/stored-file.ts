import { PIECE_BYTES } from "@/lib/host/files";
import { ApiError } from "@/lib/sdk";
import type { Reply } from "../base/http/reply";
import type { Database } from "../db";

/** A stored file as the body of an answer. */
export async function streamOf(db: Database, projectId: string, id: string): Promise<Reply["stream"]> {
  const found = await db.files.find(projectId, id);
  if (!found)
    throw new ApiError(404, "NOT_FOUND", "This file is no longer stored. A file goes when its last run does.");
  const { size, read } = found;
  async function* pieces() {
    for (let at = 0; at < size; at += PIECE_BYTES) yield await read(at, Math.min(at + PIECE_BYTES, size));
  }
  return { size, pieces: pieces() };
}
