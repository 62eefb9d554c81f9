-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "isIndexed" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "isOvertaken" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "retriedBy" TEXT COLLATE "C",
ADD COLUMN     "retryOf" TEXT COLLATE "C";

-- CreateTable
CREATE TABLE "RunText" (
    "runId" TEXT COLLATE "C" NOT NULL,
    "place" BIGINT NOT NULL,
    "line" TEXT COLLATE "C" NOT NULL,
    "tags" TEXT COLLATE "C" NOT NULL,
    "words" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "RunText_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "SeenItem" (
    "flowId" TEXT COLLATE "C" NOT NULL,
    "step" TEXT COLLATE "C" NOT NULL,
    "keyHash" TEXT COLLATE "C" NOT NULL,
    "runId" TEXT COLLATE "C",
    "place" TEXT COLLATE "C" NOT NULL,
    "offeredAt" BIGINT NOT NULL,

    CONSTRAINT "SeenItem_pkey" PRIMARY KEY ("flowId","step","keyHash")
);

-- CreateTable
CREATE TABLE "Store" (
    "flowId" TEXT COLLATE "C" NOT NULL,
    "bytes" INTEGER NOT NULL,

    CONSTRAINT "Store_pkey" PRIMARY KEY ("flowId")
);

-- CreateTable
CREATE TABLE "StoredValue" (
    "flowId" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "bytes" INTEGER NOT NULL,
    "text" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "StoredValue_pkey" PRIMARY KEY ("flowId","key")
);

-- CreateIndex
CREATE INDEX "RunText_place_idx" ON "RunText"("place");

-- CreateIndex
CREATE INDEX "SeenItem_runId_idx" ON "SeenItem"("runId");

-- CreateIndex
CREATE INDEX "SeenItem_flowId_step_offeredAt_idx" ON "SeenItem"("flowId", "step", "offeredAt");

-- CreateIndex
CREATE INDEX "Run_isIndexed_id_idx" ON "Run"("isIndexed", "id");

-- CreateIndex
CREATE INDEX "SeenCall_runId_idx" ON "SeenCall"("runId");

-- AddForeignKey
ALTER TABLE "RunText" ADD CONSTRAINT "RunText_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SeenItem" ADD CONSTRAINT "SeenItem_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Store" ADD CONSTRAINT "Store_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Flow"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StoredValue" ADD CONSTRAINT "StoredValue_flowId_fkey" FOREIGN KEY ("flowId") REFERENCES "Store"("flowId") ON DELETE CASCADE ON UPDATE CASCADE;

-- Models cannot describe an index on an expression.
CREATE INDEX "RunText_words_idx" ON "RunText" USING GIN (string_to_array("words", ' '));
