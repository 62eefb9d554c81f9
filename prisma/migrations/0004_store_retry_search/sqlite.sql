-- CreateTable
CREATE TABLE "RunText" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "place" BIGINT NOT NULL,
    "line" TEXT NOT NULL,
    "tags" TEXT NOT NULL,
    "words" TEXT NOT NULL,
    CONSTRAINT "RunText_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "SeenItem" (
    "flowId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "keyHash" TEXT NOT NULL,
    "runId" TEXT,
    "place" TEXT NOT NULL,
    "offeredAt" BIGINT NOT NULL,

    PRIMARY KEY ("flowId", "step", "keyHash"),
    CONSTRAINT "SeenItem_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Store" (
    "flowId" TEXT NOT NULL PRIMARY KEY,
    "bytes" INTEGER NOT NULL,
    CONSTRAINT "Store_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "StoredValue" (
    "flowId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("flowId", "key"),
    CONSTRAINT "StoredValue_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Store" ("flowId") ON DELETE CASCADE ON UPDATE CASCADE
);

ALTER TABLE "Run" ADD COLUMN "retryOf" TEXT;
ALTER TABLE "Run" ADD COLUMN "retriedBy" TEXT;
ALTER TABLE "Run" ADD COLUMN "isOvertaken" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "Run" ADD COLUMN "isIndexed" INTEGER NOT NULL DEFAULT 0;
CREATE INDEX "Run_isIndexed_id_idx" ON "Run"("isIndexed", "id");

-- CreateIndex
CREATE INDEX "RunText_place_idx" ON "RunText"("place");

-- CreateIndex
CREATE INDEX "SeenItem_runId_idx" ON "SeenItem"("runId");

-- CreateIndex
CREATE INDEX "SeenItem_flowId_step_offeredAt_idx" ON "SeenItem"("flowId", "step", "offeredAt");

-- CreateIndex
CREATE INDEX "SeenCall_runId_idx" ON "SeenCall"("runId");

-- Models cannot describe a full-text index. Rebuilding "RunText" would drop these triggers.
CREATE VIRTUAL TABLE "_RunWords" USING fts5(
    "tags", "words", content = 'RunText', content_rowid = 'place', tokenize = 'ascii', columnsize = 0
);
CREATE TRIGGER "RunText_added" AFTER INSERT ON "RunText" BEGIN
    INSERT INTO "_RunWords" ("rowid", "tags", "words") VALUES (new."place", new."tags", new."words");
END;
CREATE TRIGGER "RunText_deleted" AFTER DELETE ON "RunText" BEGIN
    INSERT INTO "_RunWords" ("_RunWords", "rowid", "tags", "words") VALUES ('delete', old."place", old."tags", old."words");
END;
