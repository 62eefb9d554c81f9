// Scripts in a row go to their runner together, each fed with the value of the one before it, so that the runner never
// waits for the server. One that is sent ahead of its step can make no call. Its result counts only if it read no clock
// and no chance, and its step then asks for the very same job. Otherwise the step runs as if nothing had been sent.
import { isJsonObject, jsonEqual, valueAt, type Json, type Path } from "@/lib/flow/json";
import { FED_VALUE } from "@/lib/script/fed-value";
import type { NextScript, ScriptJob, ScriptResult } from "@/lib/script/job";
import { Attempt, type AttemptContext } from "./attempt";
import type { Runner } from "./runner";
import { Task } from "./task";

const MAX_AHEAD = 15;
const NO_GRANTS: ScriptJob["grants"] = { network: "off", collections: [], tools: [] };
const refuseCall = () => Promise.reject(new Error("The script's step has not begun."));

interface Ahead {
  script: NextScript;
  reads: Path[];
  before: Promise<ScriptResult | undefined>;
  result: Promise<ScriptResult | undefined>;
}

const settingsOf = ({ source, features, limits }: NextScript | ScriptJob) =>
  [source, features, limits] as unknown as Json;

/** A script can see the order of fields, so that counts too. */
function isIdentical(a: Json | undefined, b: Json | undefined): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isIdentical(item, b[at]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  const keys = Object.keys(a);
  return jsonEqual(keys, Object.keys(b)) && keys.every((key) => isIdentical(a[key], b[key]));
}

/** Whether a script that reads this path finds the same in its step's own names as in those that it was sent. */
function readsAlike(own: Json | undefined, sent: Json | undefined, path: Path, fed: Json | undefined): boolean {
  for (const key of path) {
    // A method, such as `hasOwnProperty`, can read all of its object.
    if (own === sent || !isJsonObject(own) || !isJsonObject(sent) || key in Object.prototype) break;
    [own, sent] = [own[key], sent[key]];
  }
  return isIdentical(own, sent === FED_VALUE ? fed : sent);
}

function isSameJob(job: ScriptJob, { script, reads }: Ahead, fed: Json | undefined): boolean {
  const isPlain = job.runtime === "quickjs" && !job.repeat && !job.spread && job.grants.tools.length === 0;
  return (
    isPlain &&
    jsonEqual(settingsOf(job), settingsOf(script)) &&
    reads.every((path) => readsAlike(job.names, script.names, path, fed))
  );
}

const usable = ({ result }: Task) =>
  result.then(
    (given) => (given.error ? undefined : given),
    () => undefined,
  );

export class Chains {
  /** The steps of one go through a graph share a signal. */
  readonly #sent = new WeakMap<AbortSignal, Map<string, Ahead>>();

  constructor(private readonly context: AttemptContext) {}

  /** Call it just after `first` has been sent to the runner as a routine run. */
  sendAfter(first: Task, runner: Runner): void {
    const { job, options } = first;
    if (!job.next || runner.cached.peek(first.key) === "lasting") return;
    let before: Ahead["before"] | undefined;
    const sealed = { ...options, bridge: refuseCall };
    let count = 0;
    for (const script of job.next()) {
      const key = Task.keyOf(first.scope, script.source);
      const reads = this.context.reads.get(key);
      if (!reads || reads === "all" || runner.cached.peek(key) !== "pure" || ++count > MAX_AHEAD) return;
      for (const path of reads) valueAt(script.names, path);
      if (!script.isForeseen()) return;
      const task = new Task({ ...script, runtime: "quickjs", grants: NO_GRANTS }, "quickjs", sealed, true);
      const ahead = { script, reads, before: before ?? usable(first), result: (before = usable(task)) };
      const sent = this.#sent.get(options.signal) ?? new Map<string, Ahead>();
      this.#sent.set(options.signal, sent.set(script.stepKey, ahead));
      void new Attempt(task, runner, this.context, true).begin();
    }
  }

  /** Gives nothing if no script was sent ahead for this step, and a promise of nothing if that cannot stand for the job. */
  claim(job: ScriptJob, signal: AbortSignal): Promise<ScriptResult | undefined> | undefined {
    const sent = this.#sent.get(signal);
    const ahead = sent?.get(job.stepKey);
    if (!ahead) return undefined;
    sent?.delete(job.stepKey);
    return ahead.before
      .then((before) => (isSameJob(job, ahead, before?.value) ? ahead.result : undefined))
      .then((result) => (result?.readings ? undefined : result));
  }
}
