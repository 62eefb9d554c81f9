import type { RunObserver } from "@/lib/engine/options";
import { problemsWithoutServer } from "@/lib/engine/suspending";
import { assertRunnable, InvalidFlowError, stepsThatRun } from "@/lib/engine/validate";
import { formatPath, type Path } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { SizeLimits } from "@/lib/flow/limits";
import type { RunMode } from "@/lib/flow/record";
import { inputCtxSchema, type Flow, type InputCtx } from "@/lib/flow/schema";
import type { Run } from "@/lib/sdk";
import { DEFAULT_PROJECT_ID, runUserOf } from "@/lib/server/base/actor";
import { createExecutor } from "@/lib/server/runs/executor";
import { presentSteps } from "@/lib/server/db/pass-summary";
import { endTimes, newRunSummary } from "@/lib/server/runs/run-summary";
import { readSettings } from "@/lib/server/base/settings";
import { sampleFor } from "@/lib/flow/sample";
import { EXIT, UsageError } from "./exit";
import { readFlowFile } from "./flow-file";
import { readJson } from "./read-file";

export interface RunFlags {
  input?: string;
  ctx?: string;
  sample?: boolean;
  step?: string;
  mode?: RunMode;
  json?: boolean;
}

async function readCtx(flow: Flow, flags: RunFlags, limits: SizeLimits): Promise<InputCtx> {
  const saved = flags.sample ? sampleFor(flow, flags) : {};
  if (!saved) throw new UsageError("This flow has no saved Input ctx for --sample to use.");
  if (flags.input !== undefined) return { ...saved, input: await readJson(flags.input, limits) };
  if (flags.ctx === undefined) return saved;
  const { data, error } = inputCtxSchema.safeParse(await readJson(flags.ctx, limits));
  if (data) return { ...saved, ...data };
  const faults = error.issues.map(({ path, message }) =>
    [formatPath(path as Path), message].filter(Boolean).join(": "),
  );
  throw new UsageError(`${flags.ctx} is not an Input ctx (${faults.join("; ")}). For plain data, use --input.`);
}

/** Standard output holds only the result, so all else goes to standard error. */
const printingObserver: RunObserver = {
  stepFinished({ key }, { logs, warnings, error, port }) {
    for (const { text } of logs) console.error(`[${key}] ${text}`);
    for (const warning of warnings) console.error(`[${key}] Warning: ${warning}`);
    if (error && port) console.error(`[${key}] Failed, and the run went on: ${error.message}`);
  },
};

function printOutcome({ status, output, error }: Run): void {
  if (status === "succeeded") console.log(stringifyJson(output, 2));
  else if (!error) console.error("The run was cancelled.");
  else console.error(`Step "${error.step}" failed${error.line ? ` at line ${error.line}` : ""}: ${error.message}`);
}

export async function runFile(file: string, flags: RunFlags): Promise<void> {
  const { step, mode = step === undefined ? "flow" : "previous" } = flags;
  if ((mode === "flow") !== (step === undefined))
    throw new UsageError(
      step === undefined ? `--mode ${mode} needs --step.` : "--mode flow runs every step: leave out --step.",
    );
  const settings = readSettings(process.env);
  const flow = await readFlowFile(file, settings.limits, (loaded) => {
    assertRunnable(loaded, { mode, step });
    const problems = problemsWithoutServer(loaded, stepsThatRun(loaded, { mode, step }));
    if (problems.length > 0) throw new InvalidFlowError(problems);
  });
  const ctx = await readCtx(flow, flags, settings.limits);

  const origin = { flowId: null, version: null };
  const summary = newRunSummary({
    ...origin,
    flowName: flow.name,
    source: "manual",
    isTest: step !== undefined,
    mode,
    step: step ?? null,
    status: "running",
  });
  const user = runUserOf({ projectId: DEFAULT_PROJECT_ID, role: "owner", userId: null });
  const abort = new AbortController();
  const cancel = () => abort.abort();
  process.once("SIGINT", cancel).once("SIGTERM", cancel);

  const executor = createExecutor(settings);
  const startedAtMs = performance.now();
  try {
    const result = await executor.run({
      flow,
      ctx,
      mode,
      step,
      info: { ...origin, runId: summary.id, environment: "test", startedAt: summary.createdAt, user },
      signal: abort.signal,
      observer: flags.json ? undefined : printingObserver,
    });
    const run = { ...summary, ...result, ...endTimes(startedAtMs) };
    if (flags.json) console.log(stringifyJson({ ...run, steps: presentSteps(run.steps, true) }, 2));
    else printOutcome(run);
    process.exitCode = result.status === "succeeded" ? 0 : result.error ? EXIT.failed : EXIT.interrupted;
  } finally {
    await executor.close();
  }
}
