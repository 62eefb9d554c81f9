import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deriveSchema, MODELS } from "@/bin/setup/models.mjs";
import { PACKAGE_ROOT } from "../base/installation";
import { readSettings } from "../base/settings";
import { hasPostgres, ownPostgres } from "../testing/postgres";
import { ownFolder } from "../testing/use-server";
import { connect } from "./connect";

/** Prisma downloads the program that compares from its own host, which `npm test` must be able to do without. */
const mayDownload = Boolean(process.env.CI);

/** Migrates an empty database, and has Prisma compare it with the models. */
async function expectNoDrift(dialect, url, environment) {
  const connection = await connect(readSettings(environment));
  for (const table of ["_Migration", "_Key", "_RunWords"])
    await connection.prisma.$executeRawUnsafe(`DROP TABLE IF EXISTS "${table}"`);
  await connection.close();
  const schema = deriveSchema(MODELS, dialect, "checked");
  const compare = ["--from-config-datasource", "--to-schema", schema, "--exit-code"];
  const { status, stdout } = spawnSync(
    process.execPath,
    ["node_modules/prisma/build/index.js", "migrate", "diff", "--config", "prisma/config.mjs", ...compare],
    {
      cwd: PACKAGE_ROOT,
      encoding: "utf8",
      env: {
        ...process.env,
        PRISMA_SCHEMA_ENGINE_BINARY: undefined,
        CHECKPOINT_DISABLE: "1",
        CHECKED_SCHEMA: schema,
        CHECKED_DATABASE_URL: url,
      },
    },
  );
  expect([status, stdout.trim()]).toEqual([0, "No difference detected."]);
}

describe("the migrations give exactly the models, or else run `node bin/migration.mjs NAME`", () => {
  test("as they were last written", () => {
    expect(readFileSync(join(PACKAGE_ROOT, "prisma/migrations/models.prisma"), "utf8")).toBe(
      readFileSync(MODELS, "utf8"),
    );
  });

  test.skipIf(!mayDownload)("in SQLite", () => {
    const RUNNEL_DATA_DIR = ownFolder();
    return expectNoDrift("sqlite", `file:${join(RUNNEL_DATA_DIR, "runnel.db")}`, { RUNNEL_DATA_DIR });
  });

  test.skipIf(!mayDownload || !hasPostgres)("in PostgreSQL", async () => {
    const { url, environment } = await ownPostgres();
    await expectNoDrift("postgresql", url, environment);
  });
});
