import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringifyJson } from "@/lib/flow/json-text";
import { createRunnerPool } from "../pool";

export const root = join(import.meta.dirname, "../../../../..");

export const owner = (flowId = "flow", projectId = "project") => ({ projectId, flowId, tenant: `published:${flowId}` });

/** `ask()` makes one bridge call. The bridge gives its result with `answer`. */
const ASK = 'const ask = () => fetch("/ask").then((reply) => reply.json());';
export const answer = (value) => ({ status: 200, headers: [], body: Buffer.from(stringifyJson(value)) });

export const jobOf = (code, { runtime = "quickjs", language = undefined, names = {}, limits = {}, ...rest } = {}) => ({
  stepKey: "step",
  source: {
    language: language ?? (runtime === "pyodide" ? "python" : "javascript"),
    code: code.includes("ask(") ? `${ASK} ${code}` : code,
    value: { returns: runtime !== "pyodide", variable: "result" },
  },
  runtime,
  names,
  features: { fetch: true, network: true },
  grants: { network: "on", collections: [], tools: [] },
  limits: { timeoutMs: 60_000, memoryMb: 128, ...limits },
  ...rest,
});

/** A pool whose `script(code, options)` takes a job's fields and the run's options together. */
export function openPool(options = {}) {
  const pool = createRunnerPool({ root, ...options });
  const script = (code, { signal, by = owner(), bridge = async () => answer(null), depth, ...job } = {}) =>
    pool.run(jobOf(code, job), { signal: signal ?? new AbortController().signal, owner: by, bridge, depth });
  return Object.assign(pool, { script });
}

/** A pool that closes with the current test. */
export function poolForTest(options = {}) {
  const pool = openPool(options);
  onTestFinished(() => pool.close());
  return pool;
}

/** A bridge that holds every call until `open()`, and counts them. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = () => resolve(answer(null))));
  const self = { calls: 0, open, bridge: () => (self.calls++, opened) };
  return self;
}

export const busyPids = (pool) => pool.status().runners.flatMap(({ pid, scripts }) => (scripts > 0 ? [pid] : []));

export const PATIENTLY = { timeout: 60_000, interval: 10 };
