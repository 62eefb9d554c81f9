ALTER TABLE "Run" ADD COLUMN "isTest" INTEGER NOT NULL DEFAULT 0;
UPDATE "Run" SET "isTest" = 1 WHERE "mode" <> 'flow';
