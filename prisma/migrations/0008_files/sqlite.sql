-- CreateTable
CREATE TABLE "RunFile" (
    "runId" TEXT NOT NULL,
    "fileId" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,

    PRIMARY KEY ("runId", "fileId"),
    CONSTRAINT "RunFile_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "StoredFile" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "fileId" TEXT,
    "size" BIGINT NOT NULL,
    "keptUntilMs" BIGINT NOT NULL
);

-- CreateTable
CREATE TABLE "FileChunk" (
    "key" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "bytes" BLOB NOT NULL,

    PRIMARY KEY ("key", "index"),
    CONSTRAINT "FileChunk_key_fkey" FOREIGN KEY ("key") REFERENCES "StoredFile" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "RunFile_projectId_fileId_idx" ON "RunFile"("projectId", "fileId");

-- CreateIndex
CREATE INDEX "StoredFile_projectId_fileId_idx" ON "StoredFile"("projectId", "fileId");
