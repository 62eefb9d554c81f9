// A step's latest inputs outside tests, for the editor to judge an edit on.
import { setImmediate as nextTurn } from "node:timers/promises";
import { scopeSeenBy } from "@/lib/engine/seen";
import { findStep } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { cached } from "@/lib/flow/lazy";
import { MEGABYTE } from "@/lib/flow/limits";
import { placeId } from "@/lib/flow/record";
import { renamedKeys } from "@/lib/flow/renamed-keys";
import type { Flow, InputCtx } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { RunDetail, RunSummary } from "@/lib/sdk";
import { MAX_REAL_INPUTS, swapValues, type PackedInputs, type RealInput } from "@/lib/sdk/real-inputs";
import { retryable } from "@/lib/sdk/run-batches";
import type { Actor } from "../base/actor";
import type { Database } from "../db";
import type { Shown } from "./shown";
import { showCall } from "./shown/calls";
import { showFailure, type Filter } from "./shown/filters";
import { placesOf } from "./step-places";

const MAX_SENT_BYTES = 8 * MEGABYTE;
const MAX_BYTES_AN_INPUT = MEGABYTE;
/** No further run is read once this much has been. */
const MAX_READ_BYTES = 64 * MEGABYTE;
/** However many runs failed, an edit is also tried on this many that did not. */
const PLACES_FOR_SUCCESSES = 50;
const LEAST_PASSES_A_RUN = 5;

interface Asked {
  actor: Actor;
  flowId: string;
  draft: Flow;
  key: string;
}

/** The latest runs that failed at the step, however long ago, and then the latest others. */
async function candidatesFor(db: Database, { actor, flowId, draft, key }: Asked): Promise<RunSummary[]> {
  const list = async (status?: "failed" | "succeeded") =>
    (await db.runs.list(actor.projectId, { flowId, mode: "flow", isTest: false, status, limit: MAX_REAL_INPUTS })).data;
  const [failed, succeeded] = await Promise.all([list("failed"), list("succeeded")]);
  const own = [key, ...(findStep(draft, key)?.loops ?? []).map((loop) => loop.key)];
  // A step that the draft lacks may be this one under an earlier key.
  const isHere = ({ error }: RunSummary) => error && (own.includes(error.step) || !findStep(draft, error.step));
  const others = [...succeeded, ...failed.filter((run) => !isHere(run))].sort((a, b) => (a.id < b.id ? 1 : -1));
  // A retry that succeeded has the same input.
  const here = failed.filter((run) => isHere(run) && run.lastRetry?.status !== "succeeded");
  const first = here.splice(0, MAX_REAL_INPUTS - PLACES_FOR_SUCCESSES);
  return [...first, ...others.splice(0, PLACES_FOR_SUCCESSES), ...here, ...others];
}

const toCtx = (scope: Scope, keyOf: (old: string) => string): InputCtx => ({
  input: scope.input,
  ...(scope.hasRequest && { event: scope.event }),
  last_output: scope.lastOutput,
  state: scope.state,
  steps: Object.fromEntries(scope.ancestors.map(({ step, record }) => [keyOf(step.key), record.output])),
  selection: scope.selection,
  ...scope.pass,
});

function createPacker() {
  const packed: PackedInputs = { inputs: [], values: [], leftOut: { tooLarge: 0, withheld: 0 } };
  /** A value is masked for its own run, so only settings are shared between runs. */
  const configs = new Map<Json, number>();
  let sentBytes = 0;

  function addFor(filter: Filter) {
    const indexes = new Map<Json, number>();
    return (input: RealInput) => {
      const { config, calls, readings, error } = input;
      const tableOf = (value: Json) => (value === config ? configs : indexes);
      const fresh = new Set<Json>();
      swapValues(input, (value) => (tableOf(value).has(value) || fresh.add(value), null));
      const bytes = approximateBytes([...fresh, calls ?? null, readings ?? null, error] as Json);
      if (bytes > MAX_BYTES_AN_INPUT || sentBytes + bytes > MAX_SENT_BYTES) return void packed.leftOut.tooLarge++;
      sentBytes += bytes;
      for (const value of fresh)
        tableOf(value).set(value, packed.values.push(value === config ? value : filter.value(value)) - 1);
      packed.inputs.push({
        ...swapValues(input, (value) => tableOf(value).get(value) ?? null),
        error: showFailure(error, filter),
        calls: calls?.map((call) => showCall(call, filter)),
      });
    };
  }
  return { packed, addFor };
}

export async function realInputsOf({ db, shown }: { db: Database; shown: Shown }, asked: Asked): Promise<PackedInputs> {
  const { actor, draft, key } = asked;
  const { projectId } = actor;
  const { packed, addFor } = createPacker();
  const { inputs, leftOut } = packed;
  const isFull = () => inputs.length + leftOut.tooLarge >= MAX_REAL_INPUTS;
  const renamesIn = cached((flow: Flow) => renamedKeys(flow, draft));
  const candidates = findStep(draft, key) ? await candidatesFor(db, asked) : [];
  const retryableIds = new Set(retryable(candidates).map(({ id }) => id));
  const maxPasses = Math.max(Math.ceil(MAX_REAL_INPUTS / candidates.length), LEAST_PASSES_A_RUN);

  async function addRun(run: RunDetail) {
    const renamed = renamesIn(run.flow);
    const oldKey = [...renamed].find(([, now]) => now === key)?.[0] ?? key;
    const { step, loops = [] } = findStep(run.flow, oldKey) ?? {};
    if (!step || step.disabled) return;
    const filter = await shown.filterFor(actor, run);
    if (filter.withheld) return void leftOut.withheld++;
    const [add, ctx] = [addFor(filter), filter.ctx(run.ctx)];
    const calls = await db.runs.findCalls(projectId, run.id);
    const hasFailedHere = [step, ...loops].some((one) => one.key === run.error?.step);
    for await (const { passes, record, steps } of placesOf(db, projectId, run, oldKey, maxPasses)) {
      const { status, output, error, attempts, readings } = record;
      if (isFull()) return;
      if ((status !== "succeeded" && status !== "failed") || record.source || record.isInherited) continue;
      const scope = scopeSeenBy(run.flow, ctx, steps, oldKey, passes);
      if (record.isOutputDropped || scope?.ancestors.some((one) => one.record.isOutputDropped)) leftOut.tooLarge++;
      else if (scope)
        add({
          ...{ runId: run.id, createdAt: run.createdAt, version: run.version, passes },
          ...{ ctx: toCtx(scope, (old) => renamed.get(old) ?? old), config: step.config },
          ...{ output, error, attempts, readings, calls: calls.get(placeId(oldKey, passes)) },
          canRetry: hasFailedHere && error !== null && retryableIds.has(run.id),
        });
    }
  }

  let readBytes = 0;
  for (const { id } of candidates) {
    if (isFull() || readBytes > MAX_READ_BYTES) break;
    // SQLite answers without leaving the thread, so this would otherwise hold up every webhook.
    await nextTurn();
    const run = await db.runs.find(projectId, id, false);
    if (!run) continue;
    readBytes += approximateBytes([run.ctx, run.steps] as unknown as Json);
    await addRun(run);
  }
  inputs.sort((a, b) => Number(!a.error) - Number(!b.error) || b.runId.localeCompare(a.runId));
  return packed;
}
