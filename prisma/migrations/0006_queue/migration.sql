-- CreateTable
CREATE TABLE "PendingRun" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "holder" TEXT,
    "isAccepted" BOOLEAN NOT NULL,
    "isCancelled" BOOLEAN NOT NULL DEFAULT false,
    "crashes" INTEGER NOT NULL DEFAULT 0,
    "request" TEXT NOT NULL,
    CONSTRAINT "PendingRun_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "FinishedStep" (
    "runId" TEXT NOT NULL,
    "place" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("runId", "place"),
    CONSTRAINT "FinishedStep_runId_fkey" FOREIGN KEY ("runId") REFERENCES "PendingRun" ("runId") ON DELETE CASCADE ON UPDATE CASCADE
);

