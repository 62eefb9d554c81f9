-- CreateTable
CREATE TABLE "Resource" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "handle" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "sealed" TEXT,
    "text" TEXT NOT NULL,
    CONSTRAINT "Resource_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "StoredRecord" (
    "collectionId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "createdAt" TEXT NOT NULL,
    "updatedAt" TEXT NOT NULL,
    "createdBy" TEXT,
    "size" INTEGER NOT NULL,
    "facts" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("collectionId", "id"),
    CONSTRAINT "StoredRecord_collectionId_fkey" FOREIGN KEY ("collectionId") REFERENCES "Resource" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Frozen" (
    "flowId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "handle" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("flowId", "number", "kind", "handle"),
    CONSTRAINT "Frozen_flowId_number_fkey" FOREIGN KEY ("flowId", "number") REFERENCES "Version" ("flowId", "number") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "Resource_projectId_kind_handle_key" ON "Resource"("projectId", "kind", "handle");

-- CreateIndex
CREATE UNIQUE INDEX "StoredRecord_collectionId_key_key" ON "StoredRecord"("collectionId", "key");

-- CreateIndex
CREATE INDEX "StoredRecord_collectionId_id_key_idx" ON "StoredRecord"("collectionId", "id", "key");
