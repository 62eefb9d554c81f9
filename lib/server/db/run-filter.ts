import type { RunFilter } from "@/lib/sdk";
import type { Prisma } from "./generated/client";

/** Sorts before the id of every run created at or after this time, and after those of all earlier runs. */
export function firstRunIdAt(timeMs: number): string {
  const digits = Math.max(0, timeMs).toString(16).padStart(12, "0");
  return `${digits.slice(0, 8)}-${digits.slice(8)}`;
}

export const whereRuns = (projectId: string, { since, until, isTest, ...equal }: RunFilter): Prisma.RunWhereInput => ({
  projectId,
  ...equal,
  ...(isTest !== undefined && { isTest: Number(isTest) }),
  id: {
    ...(since && { gte: firstRunIdAt(Date.parse(since)) }),
    ...(until && { lt: firstRunIdAt(Date.parse(until)) }),
  },
});
