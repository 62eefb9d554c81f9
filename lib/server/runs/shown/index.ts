// Every run that leaves the server for a person goes through here. Inside the server, runs are whole.
import type { InputCtx } from "@/lib/flow/schema";
import { ApiError, type RunDetail, type RunSummary } from "@/lib/sdk";
import { hasRole, type Actor } from "../../base/actor";
import type { Database, RunOrigin } from "../../db";
import type { Vault } from "../../outside/credentials/vault";
import { hidingLinks, masking, showRun, showSummary, withholding, type Filter } from "./filters";
import { createHeldRecords, selectedFrom } from "./held-records";
import { showWait } from "./waits";

const MAX_SHOWN_WAITS = 100;

export function createShown(db: Database, vault: Vault) {
  const { holds, withheldReason } = createHeldRecords(db);

  /** For what the caller has just run. Give the `ctx` when it came from someone else. */
  async function masks(actor: Actor, ctx?: InputCtx) {
    const filter = masking(await vault.keyring(actor.projectId), ctx);
    return hasRole(actor, "editor") ? filter : hidingLinks(filter);
  }

  async function filterFor(actor: Actor, { id, ctx }: { id: string; ctx?: InputCtx }): Promise<Filter> {
    const reason = await withheldReason(actor, id);
    return reason ? withholding(reason) : masks(actor, ctx);
  }

  async function assertMayRead(actor: Actor, runId: string): Promise<void> {
    const reason = await withheldReason(actor, runId);
    if (reason) throw new ApiError(403, "FORBIDDEN", reason);
  }

  /** For a run that the caller has not read. */
  const filterOfStored = async (actor: Actor, id: string) =>
    filterFor(actor, (await db.runs.find(actor.projectId, id, false)) ?? { id });

  async function withWaits<Run extends RunSummary>(actor: Actor, run: Run, limit = MAX_SHOWN_WAITS): Promise<Run> {
    const open = run.finishedAt || run.status === "queued" ? [] : await db.waits.openOf(actor.projectId, run.id, limit);
    if (open.length === 0) return run;
    const filter = open.some(({ question }) => question) ? await filterOfStored(actor, run.id) : undefined;
    const waits = open.map((wait) => showWait(wait, filter));
    return { ...run, waits, ...(waits[0]?.until && { wakeAt: waits[0].until }) };
  }

  return {
    masks,
    filterOfStored,
    withWaits,
    filterFor,
    withheldReason,
    assertMayRead,

    async detail(actor: Actor, run: RunDetail): Promise<RunDetail> {
      const filter = await filterFor(actor, run);
      return { ...showRun(run, filter), ctx: filter.ctx(run.ctx) };
    },

    summary: async (actor: Actor, run: RunSummary): Promise<RunSummary> =>
      run.error?.step || run.inputLine ? showSummary(run, await filterFor(actor, run)) : run,

    /** For a run that the caller starts. With `fromRunId` it takes that run's data, which the caller must be free to read. */
    async originOf(actor: Actor, ctx: InputCtx = {}, fromRunId?: string): Promise<RunOrigin> {
      const { projectId, userId, role } = actor;
      const by = { userId, role };
      if (fromRunId === undefined) return { by, holds: await selectedFrom(db, projectId, ctx) };
      await assertMayRead(actor, fromRunId);
      return { by, holds: await holds(projectId, fromRunId) };
    },
  };
}

export type Shown = ReturnType<typeof createShown>;
