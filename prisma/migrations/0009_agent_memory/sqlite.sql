-- CreateTable
CREATE TABLE "Memory" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "session" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "flowId" TEXT,
    "atMs" BIGINT NOT NULL,
    "text" TEXT NOT NULL,
    CONSTRAINT "Memory_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Memory_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Memory_session_atMs_idx" ON "Memory"("session", "atMs");

-- CreateIndex
CREATE INDEX "Memory_atMs_idx" ON "Memory"("atMs");

-- CreateIndex
CREATE INDEX "Memory_flowId_idx" ON "Memory"("flowId");
