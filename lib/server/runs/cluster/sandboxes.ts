// A kept sandbox is in the data folder of one machine. A step that reuses it is sent there, and its run stays put.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "@/lib/flow/failure";
import { StepError, stepError, toFailure } from "@/lib/flow/step-error";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import { logFault } from "../../base/log";
import type { UsingRun } from "../../db/usage-store";
import { machineOfSandbox, readMachineId } from "../../runtimes/container/sandbox-id";
import type { Executor, ForwardScript } from "../executor";
import type { Bus } from "../../db/bus";
import { offerBridge, remoteBridge } from "./remote-bridge";
import { REPEAT_MS } from "./topics";

/** A step's input or result can be tens of megabytes, and a worker can be busy with another's. */
const HANDOVER_MS = 30_000;

interface ScriptRequest {
  id: string;
  job: ScriptJob;
  run: UsingRun & { depth?: number };
}

/** With no field, it only asks whether the other side is still there. */
interface Note {
  progress?: { text?: string };
  result?: ScriptResult;
  failure?: Failure;
  stop?: true;
}

/** Calls `onGone` once nobody listens to the topic, until the returned function is called. */
function watchPeer(bus: Bus, topic: string, onGone: () => void): () => void {
  const check = async () => (await bus.send(topic, {}).catch(() => 1)) === 0 && onGone();
  const timer = setInterval(check, REPEAT_MS);
  return () => clearInterval(timer);
}

function askPatiently<Answer>(bus: Bus, topic: string, body: unknown, signal: AbortSignal): Promise<Answer[]> {
  // On Node.js 20, an `AbortSignal.timeout` that only `AbortSignal.any` holds is collected, and never fires.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), HANDOVER_MS);
  return bus.ask<Answer>(topic, body, AbortSignal.any([signal, late.signal])).finally(() => clearTimeout(timer));
}

/** Of workers that share a data folder it is always the same one, which makes a sandbox's steps take turns. */
async function findWorker(bus: Bus, machine: string, signal: AbortSignal): Promise<string | undefined> {
  const topic = `machine.${machine}`;
  // A worker that has just died still counts as a listener, and must not hold up those that answer.
  const prompt = await bus.ask<string>(topic, {});
  const workers = prompt.length > 0 ? prompt : await askPatiently<string>(bus, topic, {}, signal);
  signal.throwIfAborted();
  return workers.sort()[0];
}

export const createForwarder =
  (bus: Bus): ForwardScript =>
  async (job, { signal, progress, bridge, depth, projectId, flowId, runId }) => {
    const sandboxId = job.runtime === "container" ? job.container?.reuseId : undefined;
    const machine = sandboxId && machineOfSandbox(sandboxId);
    if (!machine) return undefined;
    const gone = stepError("unavailable", `The machine that keeps the sandbox "${sandboxId}" has no worker running.`);
    const worker = await findWorker(bus, machine, signal);
    if (!worker) throw gone;

    const id = randomUUID();
    let settle: (note: Note) => void = () => {};
    const settled = new Promise<Note>((resolve) => (settle = resolve));
    const unsubscribe = await bus.listen<Note>(`script.${id}.back`, (note) => {
      if (note.progress) progress(note.progress.text);
      if (note.result || note.failure) settle(note);
    });
    const withdraw = await offerBridge(bus, `script.${id}.calls`, bridge, signal);
    const leave = () => settle({});
    let unwatch = () => {};
    signal.addEventListener("abort", leave);
    try {
      signal.throwIfAborted();
      const request: ScriptRequest = { id, job, run: { projectId, flowId, runId, depth } };
      await askPatiently(bus, `scripts.${worker}`, request, signal);
      unwatch = watchPeer(bus, `script.${id}.out`, leave);
      const { result, failure } = await settled;
      if (result) return result;
      signal.throwIfAborted();
      throw failure ? new StepError(failure) : gone;
    } finally {
      bus.tell(`script.${id}.out`, { stop: true });
      signal.removeEventListener("abort", leave);
      unwatch();
      void unsubscribe();
      void withdraw();
    }
  };

/** Runs the steps that other workers send for this machine's sandboxes. */
export async function serveSandboxes(bus: Bus, executor: Executor, dataDir: string): Promise<void> {
  const worker = randomUUID();
  await bus.answer<ScriptRequest>(`scripts.${worker}`, async ({ id, job, run }) => {
    const back = `script.${id}.back`;
    const stopped = new AbortController();
    const unsubscribe = await bus.listen<Note>(`script.${id}.out`, ({ stop }) => stop && stopped.abort());
    const unwatch = watchPeer(bus, back, () => stopped.abort());
    const progress = (text?: string) => bus.tell(back, { progress: { text } });
    void executor
      .runOnThisMachine(job, {
        ...run,
        signal: stopped.signal,
        progress,
        bridge: remoteBridge(bus, `script.${id}.calls`),
      })
      .then(
        (result) => bus.send(back, { result }),
        (error: unknown) => bus.send(back, { failure: toFailure(error) }),
      )
      // Leaving before the other side has read the result would look to it like a crash.
      .then(() => sleep(HANDOVER_MS, undefined, { signal: stopped.signal, ref: false }))
      .catch((error: unknown) => stopped.signal.aborted || logFault("sending a step's result to its run", error))
      .finally(() => (unwatch(), unsubscribe()));
  });
  await bus.answer(`machine.${readMachineId(dataDir)}`, () => worker);
}
