import type { PlainSql } from "./connect";
import { Prisma } from "./generated/client";
import { batchesOf } from "./insert-rows";
import type { JournalEntry } from "./pending-store";

/** The journal's rows for a change. They share its commit, so no crash can leave it made and not journalled. */
export interface Receipt {
  runId: string;
  entries: JournalEntry[];
}

/** A run that is not stored does not go on after a crash, and gets no rows. */
export async function addReceipt(db: PlainSql, receipt: Receipt | undefined): Promise<void> {
  if (!receipt) return;
  for (const batch of batchesOf(receipt.entries)) {
    const rows = batch.map(({ place, text }) => Prisma.sql`(${place}, ${text})`);
    await db.$executeRaw`INSERT INTO "FinishedStep" ("runId", "projectId", "place", "text")
      SELECT "runId", "projectId", column1, column2 FROM "PendingRun", (VALUES ${Prisma.join(rows)}) AS entries
      WHERE "runId" = ${receipt.runId} ON CONFLICT ("runId", "place") DO UPDATE SET "text" = excluded."text"`;
  }
}
