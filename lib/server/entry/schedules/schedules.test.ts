import { expect, onTestFinished, test, vi } from "vitest";
import { sql } from "../../testing/database-file";
import { get, line } from "../../testing/flows";
import { ownFolder, ownGate, ownServer, PATIENTLY } from "../../testing/use-server";

test("a schedule fires by itself, and is skipped and noted while its last run is going", async () => {
  const notices = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => notices.mockRestore());
  const [server, gate] = [await ownServer(), await ownGate()];
  const { id } = await server.publish(line({ type: "schedule", cron: "* * * * * *" }, get(gate.url)));
  await expect.poll(async () => (await server.api.flows.get(id)).published.lastSkippedAt, PATIENTLY).not.toBeNull();
  expect((await server.api.runs.list()).data).toMatchObject([{ source: "schedule", status: "running", version: 1 }]);
  expect(notices).toHaveBeenCalledWith(expect.stringContaining("still going"));
  gate.open();
  await expect.poll(() => gate.requests.length, PATIENTLY).toBeGreaterThan(1);
});

test("times are in the schedule's zone, and those missed while down give one run at start", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder() };
  const first = await ownServer(environment);
  // The 29th of February keeps a real firing out of this test.
  const { id } = await first.publish(line({ type: "schedule", cron: "0 9 29 2 *", timeZone: "Asia/Kolkata" }));
  const nextRunAt = async ({ api }) => (await api.flows.get(id)).published.nextRunAt;
  const due = await nextRunAt(first);
  expect(due).toMatch(/-02-29T03:30:00/);
  await first.close();

  await sql(environment.RUNNEL_DATA_DIR, "UPDATE Publication SET nextRunAt = '2008-02-29T03:30:00.000+00:00'");
  const second = await ownServer(environment);
  await expect.poll(() => nextRunAt(second), PATIENTLY).toBe(due);
  await second.close();
  await (await ownServer(environment)).close();
  expect(await sql(environment.RUNNEL_DATA_DIR, "SELECT source FROM Run")).toEqual([["schedule"]]);
});
