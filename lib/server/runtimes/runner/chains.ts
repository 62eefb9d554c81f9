// Scripts in a row go to their runner together, each fed with the value of the one before it, so that the runner never
// waits for the server. One that is sent ahead of its step can make no call. Its result counts only if it read no clock
// and no chance, and its step then asks for the very same job. Otherwise the step runs as if nothing had been sent.
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Reads } from "@/lib/sandbox/sandbox";
import { sourceKey } from "@/lib/sandbox/script-result";
import type { NextScript, ScriptJob, ScriptResult } from "@/lib/script/job";
import { Attempt, type AttemptContext } from "./attempt";
import type { Runner } from "./runner";
import { Task } from "./task";

const MAX_AHEAD = 15;
const NO_GRANTS: ScriptJob["grants"] = { network: "off", collections: [], tools: [] };
const refuseCall = () => Promise.reject(new Error("The script's step has not begun."));

interface Ahead {
  script: NextScript;
  /** The top-level names that it reads. */
  names: string[];
  before: Promise<ScriptResult | undefined>;
  result: Promise<ScriptResult | undefined>;
}

const namesIn = (reads: Reads | undefined) =>
  reads && reads !== "all" ? reads.map(([name]) => String(name)) : undefined;

const settingsOf = ({ features, limits }: NextScript | ScriptJob) => [features, limits] as unknown as Json;

function isSameJob(job: ScriptJob, { script, names }: Ahead, fed: Json | undefined): boolean {
  const isPlain = job.runtime === "quickjs" && !job.repeat && !job.spread && job.grants.tools.length === 0;
  return (
    isPlain &&
    sourceKey(job.source) === sourceKey(script.source) &&
    jsonEqual(settingsOf(job), settingsOf(script)) &&
    names.every((name) => job.names[name] === (name === script.fedAs ? fed : script.names[name]))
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
    let count = 0;
    for (const script of job.next()) {
      const key = Task.keyOf(first.scope, script.source);
      const names = namesIn(this.context.reads.get(key));
      const isKnown = names?.every((name) => !script.unknownNames.includes(name));
      if (!names || !isKnown || runner.cached.peek(key) !== "pure" || ++count > MAX_AHEAD) return;
      const task = new Task(
        { ...script, runtime: "quickjs", grants: NO_GRANTS },
        "quickjs",
        { ...options, bridge: refuseCall },
        script.fedAs,
      );
      const ahead = { script, names, before: before ?? usable(first), result: (before = usable(task)) };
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
