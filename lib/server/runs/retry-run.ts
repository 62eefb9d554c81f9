import { assertRunnable } from "@/lib/engine/validate";
import { withoutPins } from "@/lib/flow/graph";
import { ApiError, type RunDetail, type RunRetry } from "@/lib/sdk";
import type { Actor } from "../base/actor";
import { Superseded, type Database } from "../db";
import type { Access } from "../project/auth/access";
import { assertRepeatable } from "./lost-credentials";
import type { RunService } from "./run-service";
import type { Shown } from "./shown";
import { weakerOf } from "./waits/sub-flows";

interface Parts {
  db: Database;
  access: Access;
  runs: RunService;
  shown: Shown;
}

type Choice = NonNullable<RunRetry["version"]>;

const hasFailed = ({ status }: Pick<RunDetail, "status">) => status === "failed" || status === "cancelled";

function refuse(message: string): never {
  throw new ApiError(409, "CONFLICT", message);
}

/** Gives nothing for a run of a draft that is retried as it was. */
async function versionFor(db: Database, projectId: string, { flowId, version }: RunDetail, choice: Choice) {
  if (choice === "same")
    return flowId !== null && version !== null ? db.versions.find(projectId, flowId, version) : null;
  const live = flowId === null ? null : await db.versions.published(projectId, flowId);
  return live ?? refuse("This flow is not published, so it has no live version.");
}

async function start(
  { db, access, runs, shown }: Parts,
  actor: Actor,
  failed: RunDetail,
  choice: Choice,
  wait: boolean,
) {
  const { projectId } = actor;
  const { id, flowId, ctx } = failed;
  const origin = await shown.originOf(actor, ctx, id);
  await assertRepeatable(db, projectId, failed);
  const version = await versionFor(db, projectId, failed, choice);
  const flow = withoutPins(version?.flow ?? failed.flow);
  assertRunnable(flow);
  // A caller's input must not be run with the rights of whoever presses the button.
  const wasTriggered = (failed.source !== "manual" || failed.retryOf) && !(await db.runs.origin(projectId, id))?.by;
  const asFlow = version ? access.runAs(version) : access.nobody(projectId);
  // Any editor can give a sub-flow its input, and must not gain its rights by a retry.
  const wasCalled = failed.source === "flow";
  const run = runs.start({
    user: !wasTriggered ? access.userOf(actor) : wasCalled ? weakerOf(asFlow, access.userOf(actor)) : asFlow,
    origin: wasTriggered && !wasCalled ? { holds: origin.holds } : origin,
    flow,
    flowId,
    version: version?.number ?? null,
    isTest: choice === "same" && failed.isTest,
    source: "manual",
    ctx,
    continues: id,
    isJournalled: true,
    isAccepted: !wait,
  });
  await run.stored();
  return run.summary.id;
}

/**
 * Continues a failed run from its last retry, and gives the new run's id once it is stored. Where a retry is going or has
 * succeeded, it gives that one's id and starts nothing.
 */
export async function retryRun(parts: Parts, actor: Actor, id: string, choice: Choice, wait: boolean): Promise<string> {
  const find = (runId: string) => parts.runs.find(actor.projectId, runId, false);
  const run = await find(id);
  if (!hasFailed(run))
    refuse(
      `Only a failed or cancelled run can be retried, and this one ${run.finishedAt ? "succeeded" : "has not ended"}.`,
    );
  if (run.mode !== "flow") refuse("A test of one step cannot be retried. Run it again.");
  if (run.lastRetry && !hasFailed(run.lastRetry)) return run.lastRetry.id;
  try {
    return await start(parts, actor, run.lastRetry ? await find(run.lastRetry.id) : run, choice, wait);
  } catch (error) {
    // Another press came first.
    const winner = error instanceof Superseded && (await find(id)).lastRetry;
    if (winner) return winner.id;
    throw error;
  }
}
