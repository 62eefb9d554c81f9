-- CreateTable
CREATE TABLE "ConnectionDocument" (
    "connectionId" TEXT COLLATE "C" NOT NULL,
    "part" TEXT COLLATE "C" NOT NULL,
    "text" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "ConnectionDocument_pkey" PRIMARY KEY ("connectionId","part")
);

-- CreateTable
CREATE TABLE "ConnectionSignIn" (
    "connectionId" TEXT COLLATE "C" NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "sealed" TEXT COLLATE "C",
    "revision" INTEGER NOT NULL,
    "heldUntilMs" BIGINT,

    CONSTRAINT "ConnectionSignIn_pkey" PRIMARY KEY ("connectionId")
);

-- AddForeignKey
ALTER TABLE "ConnectionDocument" ADD CONSTRAINT "ConnectionDocument_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Resource"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConnectionSignIn" ADD CONSTRAINT "ConnectionSignIn_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Resource"("id") ON DELETE CASCADE ON UPDATE CASCADE;
