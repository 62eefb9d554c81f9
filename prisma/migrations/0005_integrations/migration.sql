-- CreateTable
CREATE TABLE "Integration" (
    "projectId" TEXT NOT NULL PRIMARY KEY,
    "sealedDaytonaKey" TEXT,
    "models" TEXT,
    CONSTRAINT "Integration_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
