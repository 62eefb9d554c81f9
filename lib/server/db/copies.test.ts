/** @module-tag long */
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { spawnRunnel } from "../testing/cli-process";
import { sql } from "../testing/database-file";
import { get, manual, step, webhook } from "../testing/flows";
import { hasPostgres, ownPostgres, query } from "../testing/postgres";
import { ownFolder, ownGate, ownServer, ownUpstream, PATIENTLY } from "../testing/use-server";
import { Prisma } from "./generated/client";

/** Puts a bit of everything in a server. Gives the function that checks a copy for it. */
async function fill(server) {
  const [echo, gate] = [await ownUpstream(() => ({ json: 1 })), await ownGate()];
  await server.api.secrets.create({ name: "TOKEN", value: "the secret's value", hosts: [echo.host] });
  const call = step("call", "http", { url: echo.url, headers: { "x-token": "{{secrets.TOKEN}}" } });
  const { id, hook } = await server.publish({ ...webhook({}, call), name: "Größe \0" });
  const input = { big: 12345678901234567890n, text: "\0é".repeat(10_000) };
  const run = await server.api.runs.get((await server.api.runs.start({ flowId: id, ctx: { input } })).id);
  const { published, createdAt } = await server.api.flows.get(id);
  const bytes = Buffer.alloc(1_100_000, "\0\xff", "latin1");
  const file = await server.api.files.upload(new Blob([bytes]));
  const { token } = await server.join("viewer");
  const going = await server.api.runs.start({ flow: manual(call, { ...get(gate.url), key: "wait" }), wait: false });
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);

  return async ({ api, url }) => {
    expect({ ...(await api.runs.get(run.id)), flowName: "" }).toEqual({ ...run, flowName: "" });
    expect(await api.flows.get(id)).toMatchObject({ published, createdAt });
    expect((await fetch(`${url}/api/v1/flows`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
    expect((await fetch(url + new URL(hook).pathname, { method: "POST" })).status).toBe(200);
    expect(bytes.equals(await api.files.read(file.id))).toBe(true);
    gate.open();
    await expect.poll(() => api.runs.get(going.id), PATIENTLY).toMatchObject({ status: "succeeded" });
    expect(echo.requests.map(({ headers }) => headers["x-token"])).toEqual(Array(3).fill("the secret's value"));
  };
}

const runnel = (args, environment) => spawnRunnel(args, environment).ended;

test("a backup that is taken while the server writes is a whole data folder", async () => {
  const server = await ownServer();
  const check = await fill(server);
  const folder = join(ownFolder(), "my backup");
  const backUp = (RUNNEL_DATA_DIR = server.dataDir) => runnel(["backup", folder], { RUNNEL_DATA_DIR });
  expect(await backUp(ownFolder())).toMatchObject({ code: 1, stderr: expect.stringContaining("There is no database") });
  expect(readdirSync(join(folder, ".."))).toEqual([]);

  let ended;
  void backUp().then((result) => (ended = result));
  while (!ended) await server.api.runs.start({ flow: manual(), ctx: { input: "x".repeat(10_000) } });
  expect(ended).toMatchObject({ code: 0, stderr: "" });
  expect(await backUp()).toMatchObject({ code: 1, stderr: expect.stringContaining("is not empty") });
  await server.close();

  expect(await sql(folder, "PRAGMA integrity_check")).toEqual([["ok"]]);
  const torn = "SELECT id FROM Run WHERE detail LIKE '%value/0%' AND id NOT IN (SELECT runId FROM RunPart)";
  expect(await sql(folder, torn)).toEqual([]);
  await check(await ownServer({ RUNNEL_DATA_DIR: folder }));
});

describe.skipIf(!hasPostgres)("with PostgreSQL", () => {
  test("an SQLite installation is moved whole, and then backed up and restored", async () => {
    const [RUNNEL_DATA_DIR, moved, restored] = [ownFolder(), await ownPostgres(), await ownPostgres()];
    const server = await ownServer({ RUNNEL_DATA_DIR });
    const check = await fill(server);
    const environment = { RUNNEL_DATA_DIR, DATABASE_URL: moved.url, TZ: "Asia/Kolkata" };
    const move = () => runnel(["move-to-postgres"], environment);
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining("stop it") });
    await server.close();
    await sql(
      RUNNEL_DATA_DIR,
      `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
       INSERT INTO RunPart SELECT (SELECT min(id) FROM Run), 'more/' || i, 'default', '' FROM n RETURNING 1`,
    );

    expect(await move()).toMatchObject({ code: 0, stderr: "" });
    for (const model of Object.values(Prisma.ModelName).filter((name) => name !== "FileChunk")) {
      const count = `SELECT count(*) FROM "${model}"`;
      expect(String(await query(moved.url, count)), model).toBe(String(await sql(RUNNEL_DATA_DIR, count)));
    }
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining("already in use") });

    const folder = ownFolder();
    expect(await runnel(["backup", folder], environment)).toMatchObject({ code: 0, stderr: "" });
    execFileSync("pg_restore", ["--no-owner", `--dbname=${restored.url}`, join(folder, "runnel.dump")]);
    await check(await ownServer({ RUNNEL_DATA_DIR: folder, DATABASE_URL: restored.url }));
  });
});
