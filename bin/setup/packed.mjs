import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { npm } from "./packages.mjs";
import { root } from "./shell.mjs";

const SQLITE = "node_modules/better-sqlite3";

/** Installs what `npm pack` makes of the built checkout in an empty folder outside it, for as long as `use` takes. */
export async function withPackedInstall(use) {
  const cwd = mkdtempSync(join(tmpdir(), "runnel-installed-"));
  try {
    await npm(["pack", "--pack-destination", cwd, "--loglevel=warn"]);
    const [packed] = readdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module", allowScripts: { deno: true } }));
    // Where SQLite's add-on cannot be fetched it takes minutes to compile, so the checkout's is used.
    const { version } = JSON.parse(readFileSync(join(root, SQLITE, "package.json"), "utf8"));
    const flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
    await npm(["install", `./${packed}`, `better-sqlite3@${version}`, ...flags], { cwd });
    const addOn = join(SQLITE, "build/Release/better_sqlite3.node");
    cpSync(join(root, addOn), join(cwd, addOn));
    await npm(["rebuild", "deno"], { cwd });
    await use(cwd);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
