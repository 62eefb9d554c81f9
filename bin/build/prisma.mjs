import { rmSync } from "node:fs";
import { join } from "node:path";
import { deriveSchema, MODELS } from "../setup/models.mjs";
import { root, runPackage } from "../setup/shell.mjs";

const generate = (schema) =>
  runPackage("prisma", ["generate", "--no-hints", "--schema", schema], { stdio: ["ignore", "ignore", "inherit"] });

export const stage = {
  name: "prisma",
  label: "Generating the database clients",
  inputs: ["prisma/schema.prisma"],
  outputs: ["lib/server/db/generated/client.ts", "lib/server/db/generated/postgresql/client.ts"],
  async run() {
    // Prisma half empties the outer folder, and then refuses what is left of the inner one.
    rmSync(join(root, "lib/server/db/generated"), { recursive: true, force: true });
    await generate(MODELS);
    await generate(deriveSchema(MODELS, "postgresql", "client"));
  },
};
