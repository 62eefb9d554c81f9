/** @module-tag long */
import { execFileSync, spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { get, line, manual, webhook } from "../testing/flows";
import { hasPostgres, ownCable, ownPostgres } from "../testing/postgres";
import { ownFolder, ownGate, ownProcess, PATIENTLY } from "../testing/use-server";

/** Takes the database away under a run, a schedule and new callers, and gives it back. */
async function rideOut(server, { cut, mend }, sentence) {
  const { api, url } = server;
  const gate = await ownGate();
  const publish = async (flow) => {
    const { id } = await api.flows.create(flow);
    return { id, ...(await api.flows.publish(id)) };
  };
  const { webhookPath } = await publish(webhook());
  const call = () => fetch(url + webhookPath, { method: "POST", body: "a caller's private words" });
  const health = async () => (await fetch(`${url}/api/health`)).status;
  const schedule = await publish(line({ type: "schedule", cron: "* * * * * *" }));
  const { id } = await api.runs.start({ flow: manual(get(gate.url)), wait: false });
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);

  cut();
  gate.open();
  const refused = await call();
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "5"]);
  expect((await refused.json()).error.message).toContain(sentence);
  await expect(api.flows.create(manual())).rejects.toMatchObject({ status: 503 });
  await expect.poll(health, PATIENTLY).toBe(503);
  await expect.poll(() => server.printed.stderr, PATIENTLY).toContain(sentence);

  mend();
  const since = new Date().toISOString();
  await expect.poll(health, PATIENTLY).toBe(200);
  await expect.poll(() => api.runs.get(id), PATIENTLY).toMatchObject({ status: "succeeded", output: "through" });
  await expect.poll(async () => (await call()).status, PATIENTLY).toBe(200);
  const fired = async () => (await api.runs.list({ flowId: schedule.id, since, status: "succeeded" })).data;
  await expect.poll(fired, PATIENTLY).not.toEqual([]);
  expect(gate.requests).toHaveLength(1);

  const { code, stderr } = await server.stop();
  expect(code).toBe(0);
  const lines = stderr
    .trim()
    .split("\n")
    .map((text) => JSON.parse(text));
  expect(lines).toContainEqual(expect.objectContaining({ level: "error", msg: expect.stringContaining(sentence) }));
  expect(stderr).not.toContain("private words");
}

describe("callers are told why, nothing is lost, and no restart is needed", () => {
  // A limit on the size of files makes the system refuse the server's writes, and needs no rights to set.
  test.skipIf(spawnSync("prlimit", ["--version"]).error)("when the disk takes no more", async () => {
    const server = await ownProcess({ RUNNEL_DATA_DIR: ownFolder() });
    const limit = (bytes) => () => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    await rideOut(server, { cut: limit(1), mend: limit("unlimited") }, "disk may be full");
  });

  test.skipIf(!hasPostgres)("when PostgreSQL cannot be reached", async () => {
    const { url, environment } = await ownPostgres();
    const cable = await ownCable(url);
    const server = await ownProcess({
      ...environment,
      DATABASE_URL: cable.url,
      RUNNEL_TAKEOVER_SECONDS: "4",
      RUNNEL_DATA_DIR: ownFolder(),
    });
    await rideOut(server, cable, "The database cannot be reached.");
  });
});
