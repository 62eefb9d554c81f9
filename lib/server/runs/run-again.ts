import { InvalidFlowError } from "@/lib/engine/problem";
import { assertRunnable, stepsThatRun } from "@/lib/engine/validate";
import { syntaxProblems } from "@/lib/engine/validate-syntax";
import { fileIdsIn } from "@/lib/flow/file";
import { pinsOf, withoutPins } from "@/lib/flow/graph";
import { ApiError, type RunAgain, type RunDetail } from "@/lib/sdk";
import type { Actor } from "../base/actor";
import type { Database } from "../db";
import type { Access } from "../project/auth/access";
import { requireDraft } from "../project/flows/find-flow";
import type { Executor } from "./executor";
import { assertRepeatable } from "./lost-credentials";
import type { RunRequest, StartedRun } from "./run-request";
import type { RunService } from "./run-service";
import type { Shown } from "./shown";

interface Parts {
  db: Database;
  access: Access;
  executor: Executor;
  runs: RunService;
  shown: Shown;
}

type Choice = NonNullable<RunAgain["with"]>;

/** A version ignores its pins, and brings the scripts and tools that it froze. */
async function whatToRun(
  db: Database,
  projectId: string,
  run: RunDetail,
  choice: Choice,
): Promise<Pick<RunRequest, "flow" | "version" | "isTest">> {
  const { flowId, flow, version, source, isTest } = run;
  if (choice === "original") return { flow: source === "manual" ? flow : withoutPins(flow), version, isTest };
  if (flowId === null)
    throw new ApiError(409, "CONFLICT", "This run's flow was never saved, so it can only run as it was.");
  if (choice === "draft")
    return { flow: withoutPins((await requireDraft(db, projectId, flowId)).flow), version: null, isTest: true };
  if (run.mode !== "flow") throw new ApiError(409, "CONFLICT", "A test of one step cannot run on the live version.");
  const live = await db.versions.published(projectId, flowId);
  if (!live) throw new ApiError(409, "CONFLICT", "This flow is not published, so it has no live version.");
  return { flow: live.flow, version: live.number };
}

/** Starts a run on the input of an earlier one. It acts as the caller, whoever the earlier one acted as. */
export async function runAgain(
  { db, access, executor, runs, shown }: Parts,
  actor: Actor,
  run: RunDetail,
  { with: choice = "original", wait }: RunAgain,
): Promise<StartedRun> {
  const { flowId, ctx, mode } = run;
  const step = run.step ?? undefined;
  const origin = await shown.originOf(actor, ctx, run.id);
  await assertRepeatable(db, actor.projectId, run);
  const chosen = await whatToRun(db, actor.projectId, run, choice);
  assertRunnable(chosen.flow, { mode, step });
  const user = access.userOf(actor);
  if (choice === "draft") {
    // The steps before the broken one would send real requests for a run that cannot finish.
    const steps = stepsThatRun(chosen.flow, { mode, step });
    const problems = await syntaxProblems({ ...chosen.flow, steps }, executor.parserFor(user));
    if (problems.length > 0) throw new InvalidFlowError(problems);
  }
  const recorded = mode === "last-run" ? run.steps : undefined;
  // An id that a caller only wrote into its body opened nothing then, and must open nothing now.
  const givenFiles = await db.files.heldBy(run.id, fileIdsIn([ctx, recorded, pinsOf(chosen.flow)]));
  return runs.start({
    ...chosen,
    givenFiles,
    user,
    flowId,
    source: "manual",
    ctx,
    origin,
    mode,
    step,
    recorded,
    isAccepted: !wait,
  });
}
