import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { spawnRunnel } from "./testing/cli-process";
import { sql } from "./testing/database-file";
import { get, manual } from "./testing/flows";
import { ownFolder, ownGate, ownProcess, ownServer, PATIENTLY } from "./testing/use-server";

describe("start-up says what is wrong", () => {
  test("in one sentence, with no stack", async () => {
    expect(await spawnRunnel(["serve"], { PORT: "eighty" }).ended).toEqual({
      code: 1,
      stdout: "",
      stderr: 'PORT is "eighty", but it must be a whole number from 0 to 65535.\n',
    });
  });

  test.each([
    ["RUNNEL_PUBLIC_URL", "flows.example.test"],
    ["RUNNEL_PUBLIC_URL", "https://example.test/flows"],
    ["RUNNEL_MAX_REQUEST_MB", "32MB"],
    ["RUNNEL_ALLOW_PRIVATE_HOSTS", "http://db.lan"],
  ])("with %s=%s", async (name, value) => {
    await expect(ownServer({ [name]: value, RUNNEL_DATA_DIR: ownFolder() })).rejects.toThrow(
      `${name} is "${value}", but`,
    );
  });

  test("when the port or the data folder is taken", async () => {
    const { url, dataDir } = await ownServer();
    await expect(ownServer({ PORT: new URL(url).port, RUNNEL_DATA_DIR: dataDir })).rejects.toThrow(
      /Port \d+ is in use/,
    );
    await expect(ownServer({ RUNNEL_DATA_DIR: dataDir })).rejects.toThrow("Another Runnel server");
  });

  test("when the database is from a newer version, or is none", async () => {
    const RUNNEL_DATA_DIR = ownFolder();
    await (await ownServer({ RUNNEL_DATA_DIR })).close();
    await sql(RUNNEL_DATA_DIR, "INSERT INTO _Migration VALUES ('9999_future')");
    await expect(ownServer({ RUNNEL_DATA_DIR })).rejects.toThrow("newer version");
    const other = ownFolder();
    writeFileSync(join(other, "runnel.db"), "Not a database. ".repeat(100));
    await expect(ownServer({ RUNNEL_DATA_DIR: other })).rejects.toThrow(/runnel\.db cannot be opened.*not a database/);
  });
});

describe("stopping", () => {
  test("SIGTERM takes no new work, and lets a waiting caller have its answer", async () => {
    const [server, gate] = [await ownProcess({ RUNNEL_DATA_DIR: ownFolder() }), await ownGate()];
    const waiting = server.api.runs.start({ flow: manual(get(gate.url)) });
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    const stopped = server.stop();
    await expect.poll(() => server.printed.stdout, PATIENTLY).toContain("Stopping");
    await expect(server.api.runs.start({ flow: manual() })).rejects.toMatchObject({
      code: expect.stringMatching(/^UN/),
    });
    gate.open();
    expect(await waiting).toMatchObject({ status: "succeeded" });
    expect(await stopped).toMatchObject({ code: 0, stderr: "" });
  });

  test("a run that outlasts the time allowed is failed, with the steps that it finished", async () => {
    const [server, gate] = [await ownServer(), await ownGate()];
    const waiting = server.api.runs.start({ flow: manual(get(gate.url)) });
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    await server.close();
    expect(await waiting).toMatchObject({
      status: "failed",
      error: { message: expect.stringContaining("stopped") },
      steps: { start: { status: "succeeded" } },
    });
  });
});

test("runs past the retention are pruned with all that is theirs, and newer ones stay", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder(), RUNNEL_RETENTION_DAYS: "2" };
  const first = await ownServer(environment);
  onTestFinished(() => void vi.useRealTimers());
  const nowMs = Date.now();
  const runOnDay = (day) => {
    vi.useFakeTimers({ toFake: ["Date"], now: nowMs + day * 86_400_000 });
    return first.api.runs.start({ flow: { ...manual(), name: `Day ${day}` }, ctx: { input: "x".repeat(10_000) } });
  };
  await runOnDay(0);
  await runOnDay(2);
  const { id } = await runOnDay(3);
  await first.close();

  const { api, dataDir } = await ownServer(environment);
  await expect.poll(() => sql(dataDir, "SELECT id FROM Snapshot"), PATIENTLY).toHaveLength(2);
  expect((await api.runs.list()).data.map(({ flowName }) => flowName)).toEqual(["Day 3", "Day 2"]);
  expect(await sql(dataDir, "SELECT name FROM RunPart")).toHaveLength(2);
  expect((await api.runs.get(id)).output).toHaveLength(10_000);
});
