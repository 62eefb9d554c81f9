-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Flow" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "searchText" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "stepCount" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "hookId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "hash" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    CONSTRAINT "Flow_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Version" (
    "flowId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "projectId" TEXT NOT NULL,
    "note" TEXT NOT NULL,
    "publisherId" TEXT,
    "createdAt" DATETIME NOT NULL,
    "hash" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("flowId", "number"),
    CONSTRAINT "Version_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Publication" (
    "flowId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "trigger" TEXT NOT NULL,
    "webhookPath" TEXT,
    "publishedAt" DATETIME NOT NULL,
    "nextRunAt" DATETIME,
    "lastSkippedAt" DATETIME,
    CONSTRAINT "Publication_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Publication_flowId_number_fkey" FOREIGN KEY ("flowId", "number") REFERENCES "Version" ("flowId", "number") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "flowId" TEXT,
    "flowName" TEXT NOT NULL,
    "version" INTEGER,
    "snapshotId" TEXT,
    "source" TEXT NOT NULL,
    "mode" TEXT NOT NULL,
    "step" TEXT,
    "status" TEXT NOT NULL,
    "createdAtMs" BIGINT NOT NULL,
    "finishedAtMs" BIGINT,
    "durationMs" REAL,
    "error" TEXT,
    "detail" TEXT NOT NULL,
    CONSTRAINT "Run_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Run_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "RunPart" (
    "runId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("runId", "name"),
    CONSTRAINT "RunPart_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "flowId" TEXT,
    "usedAt" DATETIME NOT NULL,
    "text" TEXT NOT NULL,
    CONSTRAINT "Snapshot_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Snapshot_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "SeenCall" (
    "flowId" TEXT NOT NULL,
    "keyHash" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "seenAt" DATETIME NOT NULL,

    PRIMARY KEY ("flowId", "keyHash"),
    CONSTRAINT "SeenCall_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Flow_projectId_updatedAt_idx" ON "Flow"("projectId", "updatedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Publication_flowId_number_key" ON "Publication"("flowId", "number");

-- CreateIndex
CREATE INDEX "Run_projectId_id_idx" ON "Run"("projectId", "id");

-- CreateIndex
CREATE INDEX "Run_flowId_projectId_id_idx" ON "Run"("flowId", "projectId", "id");

-- CreateIndex
CREATE INDEX "Run_status_projectId_id_idx" ON "Run"("status", "projectId", "id");

-- CreateIndex
CREATE INDEX "Snapshot_flowId_idx" ON "Snapshot"("flowId");

-- CreateIndex
CREATE INDEX "Snapshot_usedAt_idx" ON "Snapshot"("usedAt");

-- CreateIndex
CREATE INDEX "SeenCall_seenAt_idx" ON "SeenCall"("seenAt");
