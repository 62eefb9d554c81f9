import type { Driver } from "./connect";
import { VALUE_PREFIX } from "./value-table";

/** The text that going on with a run reads. A value's part can stand for far more than that, as what repeats is stored once. */
export async function storedSize(prisma: Driver["prisma"], runId: string) {
  const [row] = await prisma.$queryRaw<{ own: bigint; parts: bigint }[]>`SELECT
      octet_length("detail")
        + (SELECT coalesce(sum(octet_length("text")), 0) FROM "FinishedStep" WHERE "runId" = ${runId}) AS "own",
      (SELECT coalesce(sum(octet_length("text")), 0) FROM "RunPart"
        WHERE "runId" = ${runId} AND "name" LIKE ${`${VALUE_PREFIX}%`}) AS "parts"
    FROM "Run" WHERE "id" = ${runId}`;
  const [own, parts] = [Number(row?.own ?? 0), Number(row?.parts ?? 0)];
  return { bytes: own + parts, hasParts: parts > 0 };
}

export type StoredSize = Awaited<ReturnType<typeof storedSize>>;
