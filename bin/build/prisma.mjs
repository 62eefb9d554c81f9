import { runPackage } from "../setup/shell.mjs";

export const stage = {
  name: "prisma",
  label: "Generating the database client",
  inputs: ["prisma/schema.prisma"],
  outputs: ["lib/server/db/generated/client.ts"],
  run: () => runPackage("prisma", ["generate", "--no-hints"], { stdio: ["ignore", "ignore", "inherit"] }),
};
