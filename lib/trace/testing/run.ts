// Traces scripts on the real sandboxes, in this process.
import { loadFlow } from "@/lib/engine/load-flow";
import { runFlow } from "@/lib/engine/run-flow";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { createPreviewHost } from "@/lib/preview/host";
import { fileAssets } from "@/lib/sandbox/javascript/testing/run-script";
import { createPyodideSandbox } from "@/lib/sandbox/pyodide";
import { createQuickJsSandbox } from "@/lib/sandbox/quickjs";
import { toGuestJob, toScriptResult } from "@/lib/sandbox/script-result";
import { withProbe } from "@/lib/script/probe";
import { instrument } from "@/lib/script/trace/instrument";
import { createGatherer } from "../finding";
import { inSameOrder, recordTrace } from "../record";
import { siteOf } from "../trace";

const javascript = createQuickJsSandbox(fileAssets, instrument);
const python = createPyodideSandbox({
  ...fileAssets,
  text: async (path) => (path === "wheels/index.json" ? "[]" : fileAssets.text(path)),
});

export const jobOf = (language, code, input = {}, { rule, features = {}, timeoutMs = 60_000 } = {}) => ({
  stepKey: "s",
  source: { language, code, value: rule ?? { returns: true, variable: "result" } },
  names: { input },
  features,
  repeat: { readings: {}, improvisation: { atMs: 0, seed: "seed" } },
  grants: { tools: [] },
  limits: { timeoutMs, memoryMb: 128 },
});

/** A `Rerun` of one job. It refuses every call. */
export const rerunOf = (job) => async (probing, signal) => {
  const logs = [];
  const outcome = await (job.source.language === "python" ? python : javascript).run(
    toGuestJob(withProbe(job, probing?.probe), "all", DEFAULT_SIZE_LIMITS),
    {
      signal,
      started() {},
      log: (line) => logs.push(line),
      finding: probing?.onFinding,
      call: () => Promise.reject(new Error("No calls here.")),
    },
  );
  return toScriptResult(outcome, { logs, wallTimeMs: 0 }, DEFAULT_SIZE_LIMITS);
};

const info = { runId: "run", flowId: null, version: null, environment: "test", startedAt: "2024-01-01T00:00:00.000Z" };

/** Runs a flow as the preview does, with nothing recorded. */
export function runWith(runScript, flow, ctx) {
  const host = createPreviewHost(runScript, {}, {}, { atMs: Date.parse(info.startedAt), seed: "seed" });
  return runFlow({ flow: loadFlow(flow), ctx, host, info: { ...info, user: {} } });
}

/** One run with a probe, and what it found. */
export async function probe(job, wanted) {
  const gatherer = createGatherer();
  const result = await rerunOf(job)({ probe: wanted, onFinding: gatherer.add });
  return { result, found: gatherer.found };
}

export const trace = (language, code, input, options) => traceJob(jobOf(language, code, input, options), options);

export async function traceJob(job, options = {}) {
  const rerun = (...asked) => rerunOf(job)(...asked);
  async function run(probing) {
    const result = await rerun(probing, options.signal);
    job = inSameOrder(job, result);
    return result;
  }
  const recorded = await recordTrace({
    code: job.source.code,
    run,
    runPlain: rerun,
    rerun,
    quickMs: Infinity,
    ...options,
  });
  const { trace } = recorded.traced ?? {};
  const lineAt = (moment) => siteOf(trace, moment)?.line;
  return {
    ...recorded,
    ...recorded.traced,
    lineAt,
    lines: Array.from({ length: trace?.length ?? 0 }, (_, moment) => lineAt(moment)),
    texts: Object.fromEntries(recorded.inlineValues?.map(({ line, text }) => [line, text]) ?? []),
  };
}

export const byName = ({ variables }) => Object.fromEntries(variables.map((variable) => [variable.name, variable]));
