import { Repeat } from "lucide";
import { z } from "zod";
import { droppedOutput, isDropped } from "@/lib/flow/dropped-output";
import { approximateBytes } from "@/lib/flow/json-size";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import { narrowScope, type Scope } from "@/lib/flow/scope";
import { followLists, mergeState } from "@/lib/flow/state";
import { stepError } from "@/lib/flow/step-error";
import { fillValue, solePlaceholder } from "@/lib/flow/template";
import { Suspended } from "@/lib/flow/waiting";
import { defineStep, type PassStart, type StepContext, type StepOutcome } from "../define-step";
import { field } from "../field";
import { problemIf } from "../problems";
import { holds } from "../run-script";
import { batchPass, runBatches } from "./batches";

const MAX_CONCURRENCY = 100;

const loopConfig = z.object({
  items: field(z.union([z.string(), z.array(jsonSchema)]).optional(), {
    label: "For each of",
    control: "template",
    help: "An array. Each pass gets one element as item and as last_output.",
    placeholder: "{{input.orders}}",
  }),
  batch: field(z.int().positive().optional(), {
    label: "Items in a batch",
    control: "number",
    advanced: true,
    help: "In place of a list or a condition: goes through n8n's items, this many at a time. The output is the items that leave a port named next, and a pass with none ends the loop.",
  }),
  concurrency: field(z.int().positive().default(1), {
    label: "Passes at once",
    control: "number",
    help: `At most ${MAX_CONCURRENCY}. The output keeps the order of the items.`,
  }),
  while: field(z.string().optional(), {
    label: "Repeat while",
    control: "javascript",
    help: "Checked after each pass, with that pass's output as last_output. State carries from pass to pass.",
    placeholder: "state.page !== null",
  }),
  maxIterations: field(z.int().positive().default(1000), {
    label: "Most passes",
    control: "number",
    help: "Going past this fails the step.",
  }),
  body: field(jsonObjectSchema.optional(), {
    label: "Body",
    control: "none",
    help: "The steps and edges of one pass.",
  }),
});
type LoopConfig = z.infer<typeof loopConfig>;

function itemsOf({ items = [] }: LoopConfig, scope: Scope): readonly Json[] {
  const found = fillValue(typeof items === "string" ? items.trim() : items, scope);
  if (Array.isArray(found)) return found;
  const what =
    found === null
      ? "null"
      : isJsonObject(found)
        ? `an object with the fields ${Object.keys(found).slice(0, 10).join(", ")}`
        : `a ${typeof found}`;
  throw stepError("config", `A loop needs an array, and ${String(items)} is ${what}.`);
}

const itemPass = (item: Json, index: number, { state }: Scope): PassStart => ({ index, item, lastOutput: item, state });

/** Collects the passes' outputs, and lets them all go once they pass the limit on an output. */
function collectOutputs({ step, host }: StepContext<LoopConfig>) {
  let outputs: Json[] | undefined = [];
  let bytes = 1;
  return {
    set(index: number, output: Json): void {
      if (!outputs) return;
      if (isDropped(output) || (bytes += approximateBytes(output) + 1) > host.limits.outputBytes) outputs = undefined;
      else outputs[index] = output;
    },
    all: (): Json => outputs ?? droppedOutput(step.key),
  };
}

async function runForEach(context: StepContext<LoopConfig>): Promise<StepOutcome> {
  const { config, scope, host, signal, runBody } = context;
  const items = itemsOf(config, scope);
  if (items.length > host.limits.loopItems) {
    throw stepError(
      "size",
      `The loop has ${items.length} items, and the limit is ${host.limits.loopItems}. Split them into batches.`,
    );
  }
  const outputs = collectOutputs(context);
  const pending = items.entries();
  const failed = new AbortController();
  const stopped = AbortSignal.any([signal, failed.signal]);
  const givesWay = config.concurrency > 1;
  let suspended: Suspended | undefined;
  async function work() {
    for (const [index, item] of pending) {
      try {
        outputs.set(index, (await runBody({ ...itemPass(item, index, scope), givesWay }, stopped)).output);
      } catch (thrown) {
        if (!(givesWay && thrown instanceof Suspended)) throw thrown;
        suspended = thrown;
      }
    }
  }
  const workers = Math.min(config.concurrency, MAX_CONCURRENCY, items.length);
  await Promise.all(Array.from({ length: workers }, () => work().catch((error: unknown) => failed.abort(error))));
  failed.signal.throwIfAborted();
  if (suspended) throw suspended;
  return { output: outputs.all() };
}

async function runWhile(context: StepContext<LoopConfig>, expression: string): Promise<StepOutcome> {
  const growing = followLists();
  try {
    return await repeatWhile(context, expression, growing.lengthsIn);
  } finally {
    const lists = growing.lists();
    if (lists) context.report.lists = lists;
  }
}

async function repeatWhile(
  context: StepContext<LoopConfig>,
  expression: string,
  lengthsIn: (state: JsonObject) => PassStart["lengths"],
): Promise<StepOutcome> {
  const { config, scope, host, signal, runBody } = context;
  const maxPasses = Math.min(config.maxIterations, host.limits.loopItems);
  const outputs = collectOutputs(context);
  let wrote: JsonObject = {};
  let { lastOutput, state } = scope;
  let lengths = lengthsIn(state);
  for (let index = 0; index < maxPasses; index++) {
    const pass = await runBody({ index, item: null, lastOutput, state, carried: true, lengths }, signal);
    outputs.set(index, (lastOutput = pass.output));
    wrote = mergeState(wrote, pass.wrote);
    state = mergeState(state, pass.wrote);
    lengths = lengthsIn(state);
    const after = narrowScope(scope, { index, item: null, lastOutput, state });
    if (!(await context.decide(index, () => holds(context, expression, after))))
      return { output: outputs.all(), wrote: { ...wrote } };
  }
  throw stepError(
    "size",
    `The loop was still going after ${maxPasses} passes. Check its condition, or raise maxIterations.`,
  );
}

export const loop = defineStep({
  kind: "loop",
  label: "Loop",
  description: "Repeat steps for each item, or while a condition holds",
  icon: { shape: Repeat, tone: "warning" },
  group: "Logic",
  keywords: ["for each", "while", "repeat", "iterate", "paginate", "pagination", "pages", "map", "batch", "list"],
  config: loopConfig,
  reach: () => [],
  summary: ({ items, batch, while: condition }) => {
    if (batch) return batch === 1 ? "For each item" : `For each batch of ${batch} items`;
    if (condition) return `While ${condition}`;
    return items
      ? `For each of ${typeof items === "string" ? items : `${items.length} items`}`
      : "Nothing to repeat over yet";
  },
  check: ({ items, batch, while: condition }) => [
    ...problemIf(Boolean(batch && (items || condition)) && "A loop over batches takes no list and no condition.", {
      code: "INVALID_SETTING",
      field: "batch",
      severity: "fatal",
    }),
    ...problemIf(!items && !condition && !batch && "Give the items to repeat over, or a while condition.", {
      code: "MISSING_SETTING",
      field: "items",
      severity: "fatal",
    }),
    ...problemIf(Boolean(items && condition) && "A loop takes items or a while condition, not both.", {
      code: "INVALID_SETTING",
      field: "while",
      severity: "fatal",
    }),
    ...problemIf(
      typeof items === "string" &&
        items !== "" &&
        !solePlaceholder(items.trim()) &&
        "This is text, and a loop needs an array. Write one placeholder, as in {{input.orders}}.",
      { code: "INVALID_SETTING", field: "items", severity: "error" },
    ),
  ],
  carriesState: (config) => Boolean(config.while),
  samplePass: (config, scope, index) =>
    config.batch
      ? batchPass(scope, config.batch, index)
      : config.while
        ? { index, item: null, lastOutput: scope.lastOutput, state: scope.state, carried: true }
        : itemPass(itemsOf(config, scope)[index] ?? null, index, scope),
  run(context) {
    const { batch, while: condition } = context.config;
    if (batch) return runBatches(context, batch);
    return condition ? runWhile(context, condition) : runForEach(context);
  },
});
