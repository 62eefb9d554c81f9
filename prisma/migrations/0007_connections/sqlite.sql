-- CreateTable
CREATE TABLE "ConnectionDocument" (
    "connectionId" TEXT NOT NULL,
    "part" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("connectionId", "part"),
    CONSTRAINT "ConnectionDocument_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Resource" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ConnectionSignIn" (
    "connectionId" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL,
    "sealed" TEXT,
    "revision" INTEGER NOT NULL,
    "heldUntilMs" BIGINT,
    CONSTRAINT "ConnectionSignIn_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Resource" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
