// Which collections' records a run may hold, and so who may see what it saw and gave.
import { LRUCache } from "lru-cache";
import { ANY } from "@/lib/actions/targets";
import { valueAt } from "@/lib/flow/json";
import type { Call } from "@/lib/flow/record";
import type { InputCtx } from "@/lib/flow/schema";
import { hasRole, type Actor } from "../../base/actor";
import type { Database, RunOrigin } from "../../db";
import { permitOf } from "../../project/collections/rules";
import { hasCaller } from "@/lib/sdk/runs";

/** A selection comes from one collection, or from a few. */
const IDS_LOOKED_UP = 500;

/** The collections that a run's selection was taken from. */
export async function selectedFrom(db: Database, projectId: string, { selection, input }: InputCtx): Promise<string[]> {
  if (!selection?.length) return [];
  const all = [...(await db.resources.catalog(projectId)).collection.values()];
  const ids = selection.slice(0, IDS_LOOKED_UP).map((record) => String(valueAt(record, ["id"])));
  const holding = await db.resources.holding(projectId, ids);
  const named = valueAt(input ?? null, ["collection"]);
  return all.filter(({ id, name }) => name === named || holding.includes(id)).map(({ name }) => name);
}

/** What a tool or a sub-flow read is not recorded, nor is a call past the recording's limit, so those may have been of any collection. */
function touchedBy({ method, args, error }: Call): string[] {
  if (args === null || method === "tool.call" || method === "flow.call") return [ANY];
  return method.startsWith("collections.") && error === undefined ? [String(valueAt(args, ["name"]))] : [];
}

export function createHeldRecords(db: Database) {
  const ended = new LRUCache<string, RunOrigin>({ max: 10_000 });

  async function originOf(projectId: string, runId: string): Promise<RunOrigin> {
    const key = `${projectId} ${runId}`;
    const known = ended.get(key);
    if (known) return known;
    const [run, started] = await Promise.all([db.runs.summary(projectId, runId), db.runs.origin(projectId, runId)]);
    // Calls are stored when the run ends or is suspended. A sub-flow is given whatever its parent held.
    if (!run || run.parentRunId || !(run.finishedAt || run.status === "waiting")) return { ...started, holds: [ANY] };
    const calls = [...(await db.runs.findCalls(projectId, runId)).values()].flat();
    // A list asks about each of its runs, and a trigger gives no records, so most need not be read.
    const isTriggered = hasCaller(run.source) || run.source === "schedule";
    const { ctx = {} } = (!isTriggered && !started && (await db.runs.find(projectId, runId, false))) || {};
    // A failure flow is given the message of the run that failed.
    const failed = run.source === "failure" && valueAt(ctx.input ?? null, ["runId"]);
    const given = failed
      ? (await originOf(projectId, String(failed))).holds
      : (started?.holds ?? (await selectedFrom(db, projectId, ctx)));
    const origin = { ...started, holds: [...new Set([...given, ...calls.flatMap(touchedBy)])] };
    if (run.finishedAt) ended.set(key, origin);
    return origin;
  }

  return {
    holds: async (projectId: string, runId: string) => (await originOf(projectId, runId)).holds,

    /** Why this caller may not be given a run's data, if that is so. The run may have had rights that they lack. */
    async withheldReason(actor: Actor, runId: string): Promise<string | undefined> {
      if (actor.role === "owner") return undefined;
      const { by, holds } = await originOf(actor.projectId, runId);
      if (by && by.userId === actor.userId && hasRole(actor, by.role)) return undefined;
      const { collection: all } = await db.resources.catalog(actor.projectId);
      const closed = holds
        .flatMap((name) => (name === ANY ? [...all.keys()] : name))
        .find((name) => {
          const rules = all.get(name)?.settings.rules;
          return !rules || permitOf(rules, actor, "read") !== "all";
        });
      return (
        closed && `This run may hold records of "${closed}", and you may not read all of those. An owner can see it.`
      );
    },
  };
}
