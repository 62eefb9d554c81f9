import type { Json, JsonObject } from "@/lib/flow/json";
import { withoutLinks } from "@/lib/flow/links";
import type { InputCtx } from "@/lib/flow/schema";
import type { Run, RunPass, RunStep, RunSteps, RunSummary } from "@/lib/sdk";
import { callerCredentials, withoutCallerCredentials } from "../../project/secrets/caller-credentials";
import { isLong } from "../../project/secrets/key-shapes";
import type { Keyring } from "../../project/secrets/keyring";
import { createMask, MASKED, NO_MASK } from "../../project/secrets/mask";

/** What becomes of each kind of data in a run on its way to a person. */
export interface Filter {
  value<Value extends Json>(value: Value): Value | null;
  fields(fields: JsonObject): JsonObject;
  ctx(ctx: InputCtx): InputCtx;
  message(text: string): string;
  /** Why nothing of it is given. */
  withheld?: string;
}

/** A short credential is masked only where it is a whole value. */
function callerMaskOf(ctx: InputCtx) {
  const all = callerCredentials(ctx);
  const also = all.every(isLong) ? undefined : (text: string) => (all.includes(text) ? MASKED : text);
  return all.length === 0 ? NO_MASK : createMask(all.filter(isLong), { inKeys: true, also });
}

/** Masks the project's secrets, and the credentials of the call in `ctx`. */
export function masking(keyring: Keyring, ctx: InputCtx = {}) {
  const caller = callerMaskOf(ctx);
  const value = <Value extends Json>(given: Value) => keyring.keysMask().json(caller.json(given));
  return {
    value,
    fields: value,
    ctx: (given) => value(withoutCallerCredentials(given) as JsonObject),
    message: (text) => keyring.mask().text(caller.text(text)),
  } satisfies Filter;
}

const linkMask = createMask([], { inKeys: true, also: withoutLinks });

/** For those who may not answer what a run waits for. */
export function hidingLinks(filter: ReturnType<typeof masking>): ReturnType<typeof masking> {
  const value = <Value extends Json>(given: Value) => linkMask.json(filter.value(given));
  return {
    value,
    fields: value,
    ctx: (given) => linkMask.json(filter.ctx(given)),
    message: (text) => withoutLinks(filter.message(text)),
  };
}

export const withholding = (withheld: string): Filter => ({
  value: () => null,
  fields: () => ({}),
  ctx: () => ({}),
  message: () => withheld,
  withheld,
});

export const showFailure = <Failure extends { message: string; stack?: string }>(
  failure: Failure | null,
  filter: Filter,
) =>
  failure && {
    ...failure,
    message: filter.message(failure.message),
    ...(failure.stack && { stack: filter.withheld ? "" : filter.message(failure.stack) }),
  };

export const showStep = ({ readings, ...record }: RunStep, filter: Filter): RunStep => ({
  ...record,
  // They give away any token that the script made.
  ...(readings && !filter.withheld && { readings }),
  output: filter.value(record.output),
  error: showFailure(record.error, filter),
  logs: filter.withheld ? [] : record.logs.map((line) => ({ ...line, text: filter.message(line.text) })),
  warnings: filter.withheld ? [] : record.warnings.map(filter.message),
  ...(record.wrote && { wrote: filter.fields(record.wrote) }),
  ...(record.expressions && { expressions: filter.fields(record.expressions) }),
  ...(record.appended && { appended: filter.fields(record.appended) }),
  ...(record.lists && { lists: filter.fields(record.lists) }),
  ...(record.passes && { passes: record.passes.map((pass) => showPass(pass, filter)) }),
});

const showSteps = (steps: RunSteps, filter: Filter): RunSteps =>
  Object.fromEntries(Object.entries(steps).map(([key, record]) => [key, showStep(record, filter)]));

export const showPass = ({ index, steps, carried }: RunPass, filter: Filter): RunPass => ({
  index,
  steps: showSteps(steps, filter),
  ...(carried && {
    carried: {
      ...(!filter.withheld && carried),
      lastOutput: filter.value(carried.lastOutput),
      state: filter.fields(carried.state),
    },
  }),
});

export const showSummary = <Summary extends RunSummary>(summary: Summary, filter: Filter): Summary => ({
  ...summary,
  error: showFailure(summary.error, filter),
  ...(summary.inputLine && { inputLine: filter.value(summary.inputLine) ?? undefined }),
});

/** Steps often hand on one value. It is searched once, and what is shown of it is one value too. */
function onceForEachValue(filter: Filter): Filter {
  const shown = new Map<Json, Json>();
  function value<Value extends Json>(given: Value) {
    if (!shown.has(given)) shown.set(given, filter.value(given));
    return shown.get(given) as Value | null;
  }
  return { ...filter, value };
}

export function showRun<Whole extends Run>(run: Whole, given: Filter): Whole {
  const filter = onceForEachValue(given);
  return {
    ...showSummary(run, filter),
    output: filter.value(run.output),
    state: filter.fields(run.state),
    steps: showSteps(run.steps, filter),
    ...(filter.withheld && { withheld: filter.withheld }),
  };
}
