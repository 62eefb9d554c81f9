import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { spawnRunnel } from "../testing/cli-process";
import { keep, webhook } from "../testing/flows";
import { hasPgBouncer, ownPgBouncer } from "../testing/pgbouncer";
import { hasPostgres, ownPostgres, query } from "../testing/postgres";
import { ownFolder, ownServer } from "../testing/use-server";

/** Answers a call, does so again after a restart, and is backed up. Gives the backup's table of contents. */
async function use(environment) {
  const first = await ownServer(environment);
  const { id, hook } = await first.publish(webhook({}, keep({ a: 1 })));
  expect((await fetch(hook, { method: "POST" })).status).toBe(200);
  await first.close();
  const second = await ownServer(environment);
  expect((await fetch(second.url + new URL(hook).pathname, { method: "POST" })).status).toBe(200);
  expect((await second.api.runs.list({ flowId: id })).data).toHaveLength(2);
  await second.close();

  const folder = ownFolder();
  const { ended } = spawnRunnel(["backup", folder], { RUNNEL_DATA_DIR: ownFolder(), ...environment });
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
  return execFileSync("pg_restore", ["--list", join(folder, "runnel.dump")], { encoding: "utf8" });
}

describe.skipIf(!hasPostgres)("a server works, and is backed up,", () => {
  test.skipIf(!hasPgBouncer)("through PgBouncer in session mode, with sslmode=no-verify", async () => {
    const { url, environment } = await ownPostgres();
    expect(await use({ ...environment, DATABASE_URL: await ownPgBouncer(url) })).toContain("TABLE DATA public Run ");
  });

  test("with options in its address, which may choose the schema", async () => {
    const { url, environment } = await ownPostgres();
    await query(url, "CREATE SCHEMA flows");
    const DATABASE_URL = `${url}?options=${encodeURIComponent("-c work_mem=8MB -c search_path=flows")}`;
    expect(await use({ ...environment, DATABASE_URL })).toContain("TABLE DATA flows Run ");
  });
});
