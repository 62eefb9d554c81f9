-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "origin" TEXT COLLATE "C";
