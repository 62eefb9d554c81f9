// `node bin/migration.mjs NAME` writes what has changed in the models as a migration for each database.
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deriveSchema, MODELS } from "./setup/models.mjs";
import { root, runPackage } from "./setup/shell.mjs";

const MIGRATIONS = join(root, "prisma/migrations");
/** The models as the last migration left them, so that writing the next needs no database. */
const MIGRATED = join(MIGRATIONS, "models.prisma");

const FINISH = {
  sqlite: (sql) => sql,
  // Text then sorts as it does in SQLite, whatever the database's locale.
  postgresql: (sql) =>
    sql.replace(/^-- CreateSchema\n.*\n\n/, "").replace(/(?<=" +(SET DATA TYPE )?)TEXT\b/g, 'TEXT COLLATE "C"'),
};

const [name = ""] = process.argv.slice(2);
if (!/^[a-z][a-z\d_]*$/.test(name)) {
  console.error("Name the migration in lower case, as in: node bin/migration.mjs add_labels");
  process.exit(2);
}

const scripts = {};
for (const [dialect, finish] of Object.entries(FINISH)) {
  const from = existsSync(MIGRATED) ? ["--from-schema", deriveSchema(MIGRATED, dialect, "migrated")] : ["--from-empty"];
  const to = deriveSchema(MODELS, dialect, "wanted");
  const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
  await runPackage(
    "prisma",
    [
      "migrate",
      "diff",
      "--config",
      "prisma/config.mjs",
      ...from,
      "--to-schema",
      to,
      "--script",
      "--output",
      `${to}.sql`,
    ],
    {
      env,
    },
  );
  scripts[dialect] = finish(readFileSync(`${to}.sql`, "utf8"));
}

if (Object.values(scripts).some((sql) => /^\w/m.test(sql))) {
  const number = readdirSync(MIGRATIONS).filter((entry) => /^\d/.test(entry)).length + 1;
  const folder = join(MIGRATIONS, `${String(number).padStart(4, "0")}_${name}`);
  mkdirSync(folder);
  for (const [dialect, sql] of Object.entries(scripts)) writeFileSync(join(folder, `${dialect}.sql`), sql);
  console.log(`Wrote ${folder}`);
} else console.log("No table changes, so no migration is needed.");
copyFileSync(MODELS, MIGRATED);
