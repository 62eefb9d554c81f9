-- AlterTable
ALTER TABLE "Run" ADD COLUMN "parentRunId" TEXT;
ALTER TABLE "Run" ADD COLUMN "suspendedAtMs" BIGINT;

-- AlterTable
ALTER TABLE "PendingRun" ADD COLUMN "answers" INTEGER;
ALTER TABLE "PendingRun" ADD COLUMN "firstRunId" TEXT;
ALTER TABLE "PendingRun" ADD COLUMN "wakeAtMs" BIGINT;

-- CreateTable
CREATE TABLE "Wait" (
    "runId" TEXT NOT NULL,
    "place" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "turn" TEXT,
    "sinceMs" BIGINT NOT NULL,
    "dueAtMs" BIGINT,
    "childRunId" TEXT,
    "question" TEXT,
    "answer" TEXT,

    PRIMARY KEY ("runId", "place"),
    CONSTRAINT "Wait_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Wait_projectId_kind_state_runId_place_idx" ON "Wait"("projectId", "kind", "state", "runId", "place");

-- CreateIndex
CREATE INDEX "Wait_childRunId_idx" ON "Wait"("childRunId");

-- CreateIndex
CREATE INDEX "PendingRun_wakeAtMs_idx" ON "PendingRun"("wakeAtMs");

-- CreateIndex
CREATE INDEX "PendingRun_firstRunId_idx" ON "PendingRun"("firstRunId");
