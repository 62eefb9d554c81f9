// A run that waits for a sub-flow carries it out itself, in its own place in the queue, so parents can never take all the
// places from their children. A child that is suspended goes on by itself, and its end wakes the parent.
import { fileIdsIn } from "@/lib/flow/file";
import { jsonEqual } from "@/lib/flow/json";
import type { RunUser } from "@/lib/flow/run-info";
import { stepError } from "@/lib/flow/step-error";
import type { Waiter } from "@/lib/flow/waiting";
import type { Role, RunDetail } from "@/lib/sdk";
import { roleIncludes } from "@/lib/sdk/common";
import type { Called, FlowCall } from "@/lib/steps/flow/call";
import { WAKE, type WaitRow } from "../../db/wait-store";
import type { Access } from "../../project/auth/access";
import { openingOf, summaryOf, type RunRequest } from "../run-request";
import { placeOf, type StoredWaits, type WaitingParts } from "./stored-waits";

const MAX_DEPTH = 8;

/** What a run needs of its process for the runs that it starts. */
export interface Family {
  takeUp(runId: string): Promise<{ settled: Promise<unknown>; cancel(): void; interrupt(): void } | undefined>;
  cancel(projectId: string, runId: string): Promise<void>;
  /** A run may have come due. */
  poke(): void;
}

export interface CallingParts extends WaitingParts {
  access: Access;
  family: Family;
  request: RunRequest;
  isUnattended(): boolean;
  /** The run has not ended, and another process goes on with it. */
  isHandedBack(): boolean;
}

/** Neither flow's author may gain the other's rights: either can publish a new version at any time. */
export const weakerOf = (own: RunUser, caller: RunUser) =>
  roleIncludes(caller.role as Role, own.role as Role) ? own : caller;

function resultOf({ id, flowName, status, output, error }: RunDetail): Called {
  if (status === "succeeded") return { id, output };
  if (!error) return { id, failure: `The flow "${flowName}" was cancelled.` };
  const where = `The flow "${flowName}" failed${error.step && ` at "${error.step}"`}: `;
  // Flows that call themselves would say so at every depth, and bury the cause.
  return { id, failure: where + error.message.replace(where, "") };
}

export function createSubFlows(parts: CallingParts, waits: StoredWaits) {
  const { db, access, family, request, run, stored } = parts;
  const find = (id: string) => stored(() => db.runs.find(run.projectId, id, false));
  async function filesOf(runId: string, value: unknown): Promise<string[]> {
    const ids = fileIdsIn(value);
    return ids.length > 0 ? stored(() => db.files.heldBy(runId, ids)) : ids;
  }

  /** The run that this step had started for the same call, in the failed run that this one continues, or its last retry. */
  async function earlierChild(waiter: Waiter, { flowId, input }: FlowCall): Promise<RunDetail | undefined> {
    const row = waits.get(placeOf(waiter));
    const child = row?.childRunId && (row.turn ?? waiter.turn) === waiter.turn && (await find(row.childRunId));
    if (!child || child.flowId !== flowId || !jsonEqual(child.ctx.input, input)) return undefined;
    return child.lastRetry ? ((await find(child.lastRetry.id)) ?? undefined) : child;
  }

  async function requestFor({ flowId, input, wait }: FlowCall, continues?: string): Promise<RunRequest> {
    const depth = (request.parent?.depth ?? 0) + 1;
    if (depth > MAX_DEPTH)
      throw stepError("config", `Flows that call flows stop at a depth of ${MAX_DEPTH}. Does one call itself?`);
    const published = await stored(() => db.versions.published(run.projectId, flowId));
    if (!published) {
      const { name } = (await stored(() => db.flows.find(run.projectId, flowId))) ?? {};
      const fault =
        name === undefined ? `This project has no flow "${flowId}".` : `The flow "${name}" is not published.`;
      throw stepError("config", fault);
    }
    const isAfterFailure = request.source === "failure" || request.parent?.isAfterFailure;
    return {
      user: weakerOf(access.runAs(published), access.refresh(request.user)),
      flow: published.flow,
      flowId,
      version: published.number,
      source: "flow",
      isTest: request.isTest || (request.source === "manual" && request.version === null),
      ctx: { input },
      givenFiles: await filesOf(run.runId, input),
      isAccepted: true,
      continues,
      parent: { runId: run.runId, depth, isAwaited: wait, isAttended: !parts.isUnattended(), isAfterFailure },
    };
  }

  const rowFor = (waiter: Waiter, childRunId: string, isOpen: boolean): WaitRow => ({
    place: placeOf(waiter),
    kind: "flow",
    state: isOpen ? "open" : "answered",
    turn: waiter.turn,
    sinceMs: Date.now(),
    dueAtMs: null,
    childRunId,
  });

  /**
   * The child and the row that names it are one commit, so a crash cannot start it twice. Gives nothing when someone
   * has just retried the run that it was to continue.
   */
  async function start(waiter: Waiter, call: FlowCall, continues?: string): Promise<WaitRow | undefined> {
    const child = await requestFor(call, continues);
    waiter.signal.throwIfAborted();
    // One that is only started comes due at once, and so joins the queue when that has room.
    const summary = summaryOf(child, call.wait ? "queued" : "waiting");
    const row = rowFor(waiter, summary.id, call.wait);
    const wakeAtMs = call.wait ? WAKE.byParent : row.sinceMs;
    const opening = { ...openingOf(child, summary, null), wakeAtMs, awaitedBy: { parent: run, row } };
    const unlessRetried = async (error: unknown) =>
      continues && (await db.runs.find(run.projectId, continues, false))?.lastRetry ? undefined : Promise.reject(error);
    const started = await stored(() => db.pending.open(opening).then(() => waits.set(row), unlessRetried));
    if (!call.wait) family.poke();
    return started;
  }

  async function childFor(waiter: Waiter, call: FlowCall): Promise<WaitRow> {
    const earlier = await earlierChild(waiter, call);
    const mustRun = !earlier || (call.wait && earlier.finishedAt !== null && earlier.status !== "succeeded");
    if (!mustRun) return waits.store(rowFor(waiter, earlier.id, call.wait && earlier.finishedAt === null));
    return (await start(waiter, call, earlier?.id)) ?? childFor(waiter, call);
  }

  async function carryOut(id: string, { signal }: Waiter): Promise<void> {
    if (!(await stored(() => db.pending.isForParent(id)))) return;
    const child = await stored(() => family.takeUp(id));
    if (!child) return;
    const stop = () => (parts.isHandedBack() ? child.interrupt() : child.cancel());
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    const isStored = await child.settled;
    signal.removeEventListener("abort", stop);
    signal.throwIfAborted();
    if (!isStored) await stored(() => db.wakes.detach(id, run.holder)).then(family.poke);
  }

  return async function callFlow(waiter: Waiter, call: FlowCall): Promise<Called> {
    const row = waits.own(placeOf(waiter), waiter) ?? (await childFor(waiter, call));
    const id = row.childRunId as string;
    if (!call.wait) return { id };
    if (row.state === "open") await carryOut(id, waiter);
    let child = await find(id);
    if (child && !child.finishedAt) {
      await waits.until(waiter, row);
      child = await find(id);
    }
    const files = await filesOf(id, child?.output);
    if (files.length > 0) await stored(() => db.files.hold(run.projectId, run.runId, files));
    row.state = "answered";
    return child ? resultOf(child) : { id, failure: "The run of the flow has been deleted." };
  };
}
