// The package's scripts. Each does the set-up that it needs, so this file imports nothing that must be installed.
import { join } from "node:path";
import { layerProblems, readSources } from "./layers.mjs";
import { ensureChromium } from "./setup/browser.mjs";
import { isForCheckout, setUp } from "./setup/index.mjs";
import { withPackedInstall } from "./setup/packed.mjs";
import { root, run, runPackage } from "./setup/shell.mjs";

Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" });
// Prisma downloads this program from its own host unless a file is named. Only migrations are written and checked with it.
process.env.PRISMA_SCHEMA_ENGINE_BINARY = process.execPath;

const [name, ...args] = process.argv.slice(2);
const withoutPages = (stage) => isForCheckout(stage) && stage.name !== "pages";

/** Serves in this process, so that signals reach the server itself. */
async function serve(...flags) {
  process.argv = [process.execPath, join(root, "bin/runnel.mjs"), "serve", ...flags, ...args];
  await import("./runnel.mjs");
}

async function checkLayers() {
  const problems = await layerProblems(readSources(root));
  if (problems.length > 0) throw new Error(problems.join("\n"));
}

const WITHOUT_POSTGRESQL = `
!!! SKIPPED: every test on PostgreSQL (the acceptance cases, the SQL step, servers and workers, a lost database, moving and restoring).
!!! To run them, set RUNNEL_TEST_DATABASE_URL to a database whose user may create others, or run .ci/run.
`;

const WITHOUT_MYSQL = `
!!! SKIPPED: the tests of the SQL step on MySQL.
!!! To run them, set RUNNEL_TEST_MYSQL_URL to a MariaDB server whose user may create databases and users, or run .ci/run.
`;

const tasks = {
  async start() {
    await setUp();
    await serve();
  },
  async dev() {
    await setUp(withoutPages);
    await serve("--dev");
  },
  build: () => setUp((stage) => args.length === 0 || args.includes(stage.name)),
  /** npm runs this before it packs, when it installs from a git URL, and after each install here, which set-up's own is. */
  prepare: () => process.env.RUNNEL_SETTING_UP || setUp(() => true),
  async check() {
    await setUp((stage) => stage.name === "prisma");
    const checks = await Promise.allSettled([
      runPackage("prettier", ["--check", "."]),
      runPackage("eslint", ["--max-warnings", "0", "."]),
      runPackage("typescript", [], { command: "tsc" }),
      checkLayers(),
    ]);
    const failures = checks.filter(({ status }) => status === "rejected");
    if (failures.length > 0) throw new Error(failures.map(({ reason }) => reason.message).join("\n"));
  },
  async test() {
    await tasks["test:unit"](["--tags-filter=!long"]);
    await tasks["test:e2e"](["--grep-invert=@long"]);
    if (!process.env.RUNNEL_TEST_DATABASE_URL) console.warn(WITHOUT_POSTGRESQL);
    if (!process.env.RUNNEL_TEST_MYSQL_URL) console.warn(WITHOUT_MYSQL);
  },
  async "test:all"() {
    for (const suite of ["test:unit", "test:e2e", "test:package"]) await tasks[suite]();
  },
  async "test:unit"(flags = []) {
    await setUp(withoutPages);
    await runPackage("vitest", ["run", ...flags, ...args]);
  },
  async "test:e2e"(flags = []) {
    await setUp();
    await ensureChromium();
    await runPackage("@playwright/test", ["test", ...flags, ...args], { command: "playwright" });
  },
  async "test:package"() {
    await setUp(() => true);
    await ensureChromium();
    await withPackedInstall((folder) =>
      runPackage("@playwright/test", ["test", "installed.spec", ...args], {
        command: "playwright",
        env: { ...process.env, RUNNEL_E2E_INSTALL: folder },
      }),
    );
  },
  async freeze() {
    await setUp(withoutPages);
    await run(process.execPath, ["e2e/compatibility/freeze.mjs"]);
  },
  async screenshots() {
    await setUp();
    await ensureChromium();
    await run(process.execPath, ["bench/screenshots.mjs"]);
  },
  async bench() {
    await setUp();
    await run(process.execPath, ["bench/index.mjs", ...args]);
  },
};

try {
  await tasks[name]();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
