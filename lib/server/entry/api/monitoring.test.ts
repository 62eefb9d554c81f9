import { expect, onTestFinished, test, vi } from "vitest";
import { logFault } from "../../base/log";
import { failing, webhook } from "../../testing/flows";
import { TEST_TOKEN } from "../../testing/people";
import { ownServer } from "../../testing/use-server";

const RUNNEL_METRICS_TOKEN = "the-metrics-token";
const metricsOf = ({ url }, token?) =>
  fetch(`${url}/metrics`, { headers: token && { authorization: `Bearer ${token}` } });

test("metrics are off until they have a token, which is the only way to them", async () => {
  expect((await metricsOf(await ownServer(), TEST_TOKEN)).status).toBe(404);
  const server = await ownServer({ RUNNEL_METRICS_TOKEN });
  for (const token of [undefined, "wrong", TEST_TOKEN]) expect((await metricsOf(server, token)).status).toBe(401);

  const { call } = await server.publish(webhook({}, failing()));
  for (const body of ["{}", '{"absent":1}', '{"absent":2}']) await call(body);
  expect((await (await metricsOf(server, RUNNEL_METRICS_TOKEN)).text()).split("\n")).toEqual(
    expect.arrayContaining([
      'runnel_runs_total{source="webhook",status="succeeded"} 2',
      'runnel_runs_total{source="webhook",status="failed"} 1',
      'runnel_run_duration_seconds_count{source="webhook"} 3',
      "runnel_runs_queued 0",
    ]),
  );
});

test("a log line is JSON, and holds neither a setting's secret nor the data that was being written", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const server = await ownServer({ RUNNEL_METRICS_TOKEN, RUNNEL_LOG_LEVEL: "Info" });
  const { id, call } = await server.publish(webhook({}, failing()));
  const { runId } = (await (await call('{"card":"4111"}')).json()).error;
  logFault("testing", Object.assign(new Error(`Refused ${TEST_TOKEN}, ${RUNNEL_METRICS_TOKEN}`), { detail: "card" }));
  // Prisma quotes every argument of a call that it refuses.
  await server.services.db.flows.create(7, { ...webhook(), name: "card" }).catch((error) => logFault("saving", error));

  const lines = printed.mock.calls.flat();
  expect(lines.map((text) => JSON.parse(text))).toMatchObject([
    { level: "info", time: expect.stringMatching(/Z$/), runId, flowId: id, status: "failed", step: "broken" },
    { level: "error", msg: "Failed while testing.", error: { message: "Refused ***, ***" } },
    { error: { name: "PrismaClientValidationError", message: expect.stringContaining("projectId") } },
  ]);
  expect(lines.join()).not.toContain("card");
});

test("refused webhook calls are logged once, without what they sent", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const server = await ownServer({ RUNNEL_LOG_LEVEL: "warn" });
  await server.api.secrets.create({ name: "HOOK", value: "the right one" });
  const { id, call } = await server.publish(webhook({ auth: { type: "bearer", secret: "HOOK" } }));
  for (const guess of ["guess1", "guess2"]) await call("{}", { authorization: `Bearer ${guess}` });

  const lines = printed.mock.calls.flat();
  expect(lines.map((text) => JSON.parse(text))).toMatchObject([{ level: "warn", flowId: id }]);
  expect(lines.join()).not.toContain("guess");
});
