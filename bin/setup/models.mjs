// prisma/schema.prisma is the one source of models. PostgreSQL's schema is derived from it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./shell.mjs";

export const MODELS = join(root, "prisma/schema.prisma");

/** Writes the models in `source` as a schema for `dialect`, and gives its path. */
export function deriveSchema(source, dialect, name) {
  const file = join(root, "dist/prisma", `${name}.${dialect}.prisma`);
  const schema = readFileSync(source, "utf8")
    .replace('provider = "sqlite"', `provider = "${dialect}"`)
    .replace('"../lib/server/db/generated"', `"../../lib/server/db/generated/${dialect}"`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, schema);
  return file;
}
