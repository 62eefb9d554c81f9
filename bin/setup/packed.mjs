import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { npm } from "./packages.mjs";

/** Installs what `npm pack` makes of the built checkout in an empty folder outside it, for as long as `use` takes. */
export async function withPackedInstall(use) {
  const cwd = mkdtempSync(join(tmpdir(), "runnel-installed-"));
  try {
    await npm(["pack", "--pack-destination", cwd, "--loglevel=warn"]);
    const [packed] = readdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module", allowScripts: { deno: true } }));
    await npm(["install", `./${packed}`, "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"], { cwd });
    await use(cwd);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
