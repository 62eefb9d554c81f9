-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Flow" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "searchText" TEXT NOT NULL,
    "tags" TEXT NOT NULL DEFAULT '',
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
INSERT INTO "new_Flow" ("createdAt", "description", "hash", "hookId", "id", "name", "projectId", "revision", "searchText", "stepCount", "text", "trigger", "updatedAt") SELECT "createdAt", "description", "hash", "hookId", "id", "name", "projectId", "revision", "searchText", "stepCount", "text", "trigger", "updatedAt" FROM "Flow";
DROP TABLE "Flow";
ALTER TABLE "new_Flow" RENAME TO "Flow";
CREATE INDEX "Flow_projectId_updatedAt_idx" ON "Flow"("projectId", "updatedAt");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
