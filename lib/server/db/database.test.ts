import { expect, onTestFinished, test } from "vitest";
import { newRunSummary } from "../runs/run-summary";
import { manual } from "../testing/flows";
import { ownFolder } from "../testing/use-server";
import { openDatabase } from ".";

async function ownDatabase() {
  const dataDir = ownFolder();
  const db = await openDatabase({ dataDir });
  onTestFinished(db.close);
  return { db, dataDir };
}

function saveRun(db, flowId) {
  const summary = newRunSummary({
    flowId,
    flowName: "",
    version: null,
    source: "manual",
    isTest: false,
    mode: "flow",
    step: null,
    status: "succeeded",
  });
  const content = { ctx: {}, output: 1, state: {}, steps: {} };
  return db.runs.save({ projectId: "default", summary, content, first: { flow: manual() } }).then(() => summary.id);
}

test("a run that cannot be stored does not take down those that share its commit", async () => {
  const { db } = await ownDatabase();
  const results = await Promise.allSettled([saveRun(db, null), saveRun(db, "deleted"), saveRun(db, null)]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect((await db.runs.list("default", { limit: 10 })).data).toHaveLength(2);
});

test("another project finds and changes nothing", async () => {
  const { db } = await ownDatabase();
  const { id } = await db.flows.create("default", manual());
  const runId = await saveRun(db, id);
  await db.versions.publish(
    await db.flows.draft("default", id),
    { flow: manual(), note: "", frozen: [] },
    {
      publisherId: null,
      publisherCap: null,
      trigger: "manual",
      webhookPath: null,
      nextRunAt: null,
    },
  );

  const look = async (projectId) => [
    await db.flows.find(projectId, id),
    await db.flows.draft(projectId, id),
    await db.versions.find(projectId, id, 1),
    await db.versions.published(projectId, id),
    await db.runs.find(projectId, runId, true),
    (await db.flows.list(projectId, { limit: 1 })).data[0],
    (await db.runs.list(projectId, { limit: 1 })).data[0],
    await db.flows.save(projectId, id, manual(), 1),
  ];
  expect((await look("other")).filter(Boolean)).toEqual([]);
  await db.versions.unpublish("other", id);
  await db.runs.deleteOfFlow("other", id);
  await db.flows.delete("other", id);
  expect((await look("default")).filter(Boolean)).toHaveLength(8);
});
