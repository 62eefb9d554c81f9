import { problemAt } from "@/lib/engine/problem";
import { idleRecord } from "@/lib/engine/records";
import { allSteps, ERROR_PORT, findStep, isTrigger, triggerOf, type Placed } from "@/lib/flow/graph";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import { variableMap, type Scope } from "@/lib/flow/scope";
import type { KnownProject } from "@/lib/preview/host";
import { isContextMember } from "@/lib/script/guest/context";
import { STYLES } from "@/lib/script/styles";
import { configOf, definitionOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { withSavedScript } from "@/lib/steps/code/job";
import { analyse } from "../completion/analyse";
import { inputCtxOf, patch } from "../edits/fields";
import { mapSteps } from "../graphs";
import { MAX_ANALYSED_CHARS } from "../hints";
import { styleOf } from "../hints/recognise-style";
import { allEdges } from "../ids";
import type { Breakage } from "../problems";
import { assumedScope } from "../shapes/assumed-scope";
import { hasOwnCode } from "../step-test/diagnose";
import { withholderOf, type Giver } from "./missing-fields";
import { readsOf, type Read } from "./reads";

/** What previews of the flow on its Input ctx have shown. */
export interface Outputs {
  byKey: ReadonlyMap<string, Json>;
  reached: ReadonlySet<string>;
}

export const NO_OUTPUTS: Outputs = { byKey: new Map(), reached: new Set() };

const withoutPins = cached((flow: Flow) => mapSteps(flow, (step) => patch(step, { pinned: undefined })));
const errorEdgesOf = cached((flow: Flow) => allEdges(flow).filter(({ port }) => port === ERROR_PORT));

function codeOf(step: Step, project?: KnownProject): CodeConfig | undefined {
  if (step.kind !== "code") return undefined;
  const own = configOf(step) as CodeConfig;
  const saved = project?.scripts?.find(({ id }) => id === own.scriptId);
  const code = saved ? withSavedScript(own, saved) : hasOwnCode(own) ? own : undefined;
  return code && code.code.length <= MAX_ANALYSED_CHARS ? code : undefined;
}

const boxed = (output: Json): Json =>
  typeof output === "string" ? { length: output.length } : typeof output === "object" && output !== null ? output : {};

/** What a step would see, in which each known output can be traced to the step that gives it. */
function tracedScope(flow: Flow, { step, loops }: Placed, { byKey }: Outputs, project?: KnownProject) {
  const ctx = inputCtxOf(flow);
  const blank = assumedScope(flow, step.key, ctx, () => undefined);
  const earlier = blank.ancestors.map((one) => one.step);
  const onPath = new Set([...earlier, ...loops, step].map(({ key }) => key));
  // Along an error path a step gives its failure, and not its usual output.
  const failing = new Set(errorEdgesOf(flow).flatMap(({ from, to }) => (onPath.has(to) ? from : [])));
  const givers = earlier.flatMap((one): Giver | [] => {
    const output = byKey.get(one.key);
    if (output === undefined || isTrigger(one) || one.disabled || definitionOf(one).passesOn || failing.has(one.key))
      return [];
    return { step: one, code: codeOf(one, project), output: boxed(output), isNull: output === null };
  });
  const records = new Map(givers.map(({ step, output }) => [step.key, idleRecord("succeeded", { output })]));
  for (const key of failing) records.set(key, idleRecord("succeeded"));
  const scope = records.size > 0 ? assumedScope(flow, step.key, ctx, (key) => records.get(key)) : blank;

  const trigger = triggerOf(flow);
  if (!trigger || scope.lastOutput !== scope.input || !isJsonObject(scope.input)) return { scope, givers };
  // A step that has come to follow the trigger may still expect the output of one that was between them. Only the top
  // level is copied, and compared: reads of `input` itself are about the caller's data, and not about the flow.
  const output = Object.fromEntries(Object.keys(scope.input).map((key) => [key, null]));
  return { scope: { ...scope, lastOutput: output }, givers: [{ step: trigger, output }, ...givers] };
}

type Fault = { why: string; cause?: string };

/** Why a read of something that the flow itself names finds nothing. */
function tableFault(flow: Flow, { loops }: Placed, scope: Scope, { from, key }: Read): Fault | undefined {
  const isInState = () =>
    Object.hasOwn(scope.state, key) ||
    // A loop's steps write state for its next pass, and for the steps after it.
    allSteps({ steps: [...scope.ancestors.map(({ step }) => step), ...loops], edges: [] }).some(({ step }) =>
      definitionOf(step).writes?.(configOf(step)).includes(key),
    );
  const other = findStep(flow, key)?.step;
  const notBefore = { why: "which does not run before this step", cause: key };
  if (from === "vars") return Object.hasOwn(scope.vars, key) ? undefined : { why: "but the flow has no such variable" };
  if (from === "state") return isInState() ? undefined : { why: "which no earlier step puts in state" };
  if (typeof from !== "string" || (from === "context" && isContextMember(key))) return undefined;
  const isEarlier = scope.ancestors.some(({ step }) => step.key === key);
  if (isEarlier && other?.disabled) return { why: "which is disabled", cause: key };
  if (from !== "variables") return isEarlier ? undefined : other ? notBefore : { why: "but the flow has no such step" };
  if (Object.hasOwn(variableMap(scope), key) || isInState()) return undefined;
  if (other && !isEarlier) return notBefore;
  return { why: "which no earlier step gives, so it must be a field of the input" };
}

/** A script in the wrong style often succeeds, with the previous step's output or none. */
function styleFault(step: Step, code?: CodeConfig): Breakage | [] {
  const style = code && styleOf(analyse(code.code, code.language), code.language, code.style);
  if (!style || style === code.style) return [];
  const message = `The script looks written for the ${STYLES[style].label} style, and the step runs it as ${STYLES[code.style].label}.`;
  const problem = problemAt(step.key, { severity: "warning", code: "OTHER_STYLE", field: "code", message });
  return { ...problem, severity: "warning", step: step.key };
}

/** What one step reads and cannot get, and whether the outputs of earlier steps could show more. */
export function brokenReads(draft: Flow, key: string, outputs: Outputs, project?: KnownProject) {
  // A triggered run gets each step's real output, whatever is pinned.
  const flow = withoutPins(draft);
  const placed = findStep(flow, key) as Placed;
  const code = codeOf(placed.step, project);
  const { scope, givers } = tracedScope(flow, placed, outputs, project);
  const reads = readsOf(flow, placed.step, scope, code);
  const isReached = outputs.reached.has(key) && Object.keys(inputCtxOf(flow)).length > 0;

  function fieldFault(read: Read): Fault | undefined {
    if (read.isRequiredInput) return isReached ? { why: "which is not in the sample" } : undefined;
    const giver = withholderOf(read, { reads, givers, isReached });
    if (!giver) return undefined;
    return { why: `which ${giver.key} does not give${isTrigger(giver) ? " in the sample" : ""}`, cause: giver.key };
  }
  const broken = reads.flatMap((read): Breakage | [] => {
    const { why, cause } = tableFault(flow, placed, scope, read) ?? fieldFault(read) ?? {};
    if (!why) return [];
    const { name, line, field } = read;
    const code = typeof read.from === "string" ? "UNKNOWN_REFERENCE" : "MISSING_FIELD";
    const message = `${line ? `Line ${line} reads` : "It reads"} ${name}, ${why}.`;
    return {
      ...problemAt(key, { severity: "warning", code, field, message }),
      severity: "warning",
      step: key,
      cause,
      name,
    };
  });
  // In the wrong style everything else looks wrong too.
  const style = [styleFault(placed.step, code)].flat();
  return {
    breakages:
      style.length > 0 ? style : [...new Map(broken.toReversed().map((one) => [one.name, one])).values()].reverse(),
    readsFields: reads.some(({ from }) => typeof from !== "string"),
  };
}
