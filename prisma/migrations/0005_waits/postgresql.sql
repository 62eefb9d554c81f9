-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "parentRunId" TEXT COLLATE "C",
ADD COLUMN     "suspendedAtMs" BIGINT;

-- AlterTable
ALTER TABLE "PendingRun" ADD COLUMN     "answers" INTEGER,
ADD COLUMN     "firstRunId" TEXT COLLATE "C",
ADD COLUMN     "wakeAtMs" BIGINT;

-- CreateTable
CREATE TABLE "Wait" (
    "runId" TEXT COLLATE "C" NOT NULL,
    "place" TEXT COLLATE "C" NOT NULL,
    "projectId" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "turn" TEXT COLLATE "C",
    "sinceMs" BIGINT NOT NULL,
    "dueAtMs" BIGINT,
    "childRunId" TEXT COLLATE "C",
    "question" TEXT COLLATE "C",
    "answer" TEXT COLLATE "C",

    CONSTRAINT "Wait_pkey" PRIMARY KEY ("runId","place")
);

-- CreateIndex
CREATE INDEX "Wait_projectId_kind_state_runId_place_idx" ON "Wait"("projectId", "kind", "state", "runId", "place");

-- CreateIndex
CREATE INDEX "Wait_childRunId_idx" ON "Wait"("childRunId");

-- CreateIndex
CREATE INDEX "PendingRun_wakeAtMs_idx" ON "PendingRun"("wakeAtMs");

-- CreateIndex
CREATE INDEX "PendingRun_firstRunId_idx" ON "PendingRun"("firstRunId");

-- AddForeignKey
ALTER TABLE "Wait" ADD CONSTRAINT "Wait_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;
