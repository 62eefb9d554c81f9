-- CreateTable
CREATE TABLE "Usage" (
    "runId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "flowId" TEXT,
    "at" DATETIME NOT NULL,
    "day" TEXT NOT NULL,
    "containerMs" BIGINT NOT NULL DEFAULT 0,
    "daytonaMs" BIGINT NOT NULL DEFAULT 0,
    "inputTokens" BIGINT NOT NULL DEFAULT 0,
    "outputTokens" BIGINT NOT NULL DEFAULT 0,

    PRIMARY KEY ("runId", "model"),
    CONSTRAINT "Usage_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Usage_projectId_at_idx" ON "Usage"("projectId", "at");
