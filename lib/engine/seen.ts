import { bodyOf, findStep, runOrder } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import type { PassRecord, StepRecord, StepRecords } from "@/lib/flow/record";
import type { Flow, Graph, InputCtx, Step } from "@/lib/flow/schema";
import { narrowScope, withExpressions, type Scope } from "@/lib/flow/scope";
import { withLists } from "@/lib/flow/state";
import { configToFill, definitionOf } from "@/lib/steps";
import type { PassStart } from "@/lib/steps/define-step";
import { recordOf, scopeIn, type Frame } from "./frame";
import { linksIn } from "./links";
import { startScope } from "./start-scope";

/** The frame for one pass of a loop that sees `scope`. */
export function passFrame(
  outer: Pick<Frame, "passes" | "isRunning" | "lull" | "linkTo">,
  loop: Step,
  scope: Scope,
  start: PassStart,
  records: StepRecords,
): Frame {
  const { isRunning, lull, linkTo } = outer;
  const [graph, passes] = [bodyOf(loop) as Graph, [...outer.passes, start.index]];
  const first = narrowScope(scope, start);
  first.links = linksIn(graph, passes, scope.links, linkTo);
  return { graph, start: first, passes, records, isRunning, lull, linkTo };
}

/** How a pass starts when it is picked out of its loop. An `item` in the Input ctx is used in place of the loop's own. */
export function samplePass(loop: Step, scope: Scope, { item, index = 0, last_output = null }: InputCtx): PassStart {
  if (item !== undefined) return { index, item, lastOutput: item ?? last_output, state: scope.state };
  const start = definitionOf(loop).samplePass?.(configToFill(loop), scope, index);
  if (!start) throw new Error(`The step "${loop.key}" has no passes.`);
  return start;
}

const carriedTo = (carried: PassRecord["carried"], loop: StepRecord | undefined) =>
  carried && { lastOutput: carried.lastOutput, state: withLists(carried.state, carried.lengths, loop?.lists) };

const hasFailed = ({ steps }: PassRecord) => Object.values(steps).some(({ status }) => status === "failed");

/** It stops at each loop around the step, with the recorded values of that loop's expressions, for those to go on with. */
export type Walk = Generator<
  { loop: Step; scope: Scope; values?: JsonObject },
  Scope | undefined,
  JsonObject | undefined
>;

/**
 * Rebuilds what a step saw in a run, from that run's `ctx` and records. `undefined` if the run did not reach it.
 * `passes` picks the pass of each loop around the step: by default the first that failed, or else the first.
 */
export function* walkTo(
  flow: Flow,
  ctx: InputCtx | undefined,
  records: StepRecords,
  key: string,
  passes: readonly number[] = [],
  isRunning = false,
): Walk {
  const placed = findStep(flow, key);
  if (!placed) return undefined;
  let frame: Frame = { graph: flow, start: startScope(flow, ctx), passes: [], records, isRunning };
  for (const [depth, loop] of placed.loops.entries()) {
    const outer = scopeIn(frame, loop);
    if (!outer) return undefined;
    const values = yield { loop, scope: outer, values: recordOf(frame.records, loop.key)?.expressions };
    const scope = withExpressions(outer, values);
    const own = loop === placed.loops.at(-1) ? ctx : undefined;
    const recorded = recordOf(frame.records, loop.key)?.passes ?? [];
    const index = passes[depth] ?? own?.index ?? (recorded.find(hasFailed) ?? recorded[0])?.index ?? 0;
    const pass = recorded.find((one) => one.index === index);
    const start = {
      ...samplePass(loop, scope, { ...(!pass && own), index }),
      ...carriedTo(pass?.carried, recordOf(frame.records, loop.key)),
    };
    // A test of one step inside a loop has no passes: its records lie beside the outer ones.
    frame = passFrame(frame, loop, scope, start, pass?.steps ?? frame.records);
  }
  return scopeIn(frame, placed.step);
}

export function scopeSeenBy(...run: Parameters<typeof walkTo>): Scope | undefined {
  const walk = walkTo(...run);
  let stop = walk.next();
  while (!stop.done) stop = walk.next(stop.value.values);
  return stop.value;
}

/** One run of a step, with what it saw. */
export interface Seen {
  step: Step;
  passes: readonly number[];
  scope: Scope;
  record: StepRecord;
}

function* seenIn(frame: Frame): Generator<Seen> {
  for (const step of runOrder(frame.graph)) {
    const record = recordOf(frame.records, step.key);
    const given = (record?.status === "succeeded" || record?.status === "failed") && scopeIn(frame, step);
    if (!given) continue;
    const scope = withExpressions(given, record.expressions);
    for (const { index, steps, carried } of record.passes ?? [])
      yield* seenIn(
        passFrame(frame, step, scope, { ...samplePass(step, scope, { index }), ...carriedTo(carried, record) }, steps),
      );
    yield { step, passes: frame.passes, scope, record };
  }
}

/** Every step that ended in a whole run, in every pass. The order follows from the flow, and not from timing. */
export const everySeen = (flow: Flow, ctx: InputCtx, records: StepRecords): Generator<Seen> =>
  seenIn({ graph: flow, start: startScope(flow, ctx), passes: [], records });
