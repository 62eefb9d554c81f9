-- CreateTable
CREATE TABLE "RunFile" (
    "runId" TEXT COLLATE "C" NOT NULL,
    "fileId" TEXT COLLATE "C" NOT NULL,
    "projectId" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "RunFile_pkey" PRIMARY KEY ("runId","fileId")
);

-- CreateTable
CREATE TABLE "StoredFile" (
    "key" TEXT COLLATE "C" NOT NULL,
    "projectId" TEXT COLLATE "C" NOT NULL,
    "fileId" TEXT COLLATE "C",
    "size" BIGINT NOT NULL,
    "keptUntilMs" BIGINT NOT NULL,

    CONSTRAINT "StoredFile_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "FileChunk" (
    "key" TEXT COLLATE "C" NOT NULL,
    "index" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "FileChunk_pkey" PRIMARY KEY ("key","index")
);

-- CreateIndex
CREATE INDEX "RunFile_projectId_fileId_idx" ON "RunFile"("projectId", "fileId");

-- CreateIndex
CREATE INDEX "StoredFile_projectId_fileId_idx" ON "StoredFile"("projectId", "fileId");

-- AddForeignKey
ALTER TABLE "RunFile" ADD CONSTRAINT "RunFile_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FileChunk" ADD CONSTRAINT "FileChunk_key_fkey" FOREIGN KEY ("key") REFERENCES "StoredFile"("key") ON DELETE CASCADE ON UPDATE CASCADE;
