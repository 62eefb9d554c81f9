import { createHmac } from "node:crypto";
import { addAbortListener } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import { messageOf, stepError } from "@/lib/flow/step-error";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import { AVAILABLE, unavailable, type MachineCall, type MachineRuntime } from "../machine";
import { manifestOf } from "../container/packages/manifest";
import { createLocks } from "../../base/locks";
import type { Integrations } from "../integrations";
import { keyFor } from "../../base/secret-key";
import type { Settings } from "../../base/settings";
import { createDaytonaClient, explainDaytonaFailure } from "./client";
import { createSandbox, discard, findSandbox, wake, type LeaseTerms } from "./lease";
import { placesIn, runScript } from "./run-script";

const NO_KEY =
  "Daytona API key not configured. An owner adds one in Settings, Integrations, or the operator sets DAYTONA_API_KEY.";

/** An account's running sandboxes share one pool of processors, memory and disk, and Daytona refuses those past it. */
const MAX_AT_ONCE = 8;

/** The SDK's calls take no signal, so one that is under way is left to end by itself. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    void work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

/** Scripts in Daytona's sandboxes. `projects` is absent where there are none, as under `runnel run`. */
export function createDaytonaRuntime(settings: Settings, projects?: Pick<Integrations, "daytonaKey">): MachineRuntime {
  const alone = createLocks();
  const lines = new Map<string, LimitFunction>();
  const closing = new AbortController();
  const going = new Set<Promise<unknown>>();

  async function keyOf(projectId: string): Promise<string> {
    const key = (await projects?.daytonaKey(projectId)) ?? settings.daytona.apiKey;
    if (!key) throw stepError("unavailable", NO_KEY);
    return key;
  }

  /** From getting the sandbox to giving it back. After a cancel it goes on in the background until that is done. */
  async function lease(terms: LeaseTerms, job: ScriptJob, call: MachineCall, onHeld: () => void) {
    const { persist, reuseId } = job.container ?? {};
    const manifest = manifestOf(job);
    call.signal.throwIfAborted();
    call.progress("Starting a Daytona sandbox");
    const sandbox = await (reuseId ? findSandbox(terms, reuseId) : createSandbox(terms, job));
    onHeld();
    let places: Awaited<ReturnType<typeof placesIn>> | undefined;
    let result: ScriptResult | undefined;
    try {
      await unlessAborted(wake(sandbox), call.signal);
      places = await placesIn(sandbox);
      const step = { sandbox, places, job, manifest, limits: settings.limits, call };
      result = await unlessAborted(runScript(step), call.signal);
      if (persist && !result.error) result.sandboxId = sandbox.id;
      return result;
    } finally {
      // A step that fails writes no id, so a new sandbox would be out of reach.
      if (!reuseId && !result?.sandboxId) {
        const warning = await discard(terms.daytona, sandbox);
        if (warning) result?.warnings.push(warning);
      } else if (places) {
        // This takes the step's data away, and stops a script that is still running.
        await sandbox.fs.deleteFile(places.step, true).catch((error: unknown) => {
          result?.warnings.push(`The step's own files stay in the Daytona sandbox: ${messageOf(error)}`);
        });
      }
    }
  }

  async function run(job: ScriptJob, given: MachineCall): Promise<ScriptResult> {
    const call = { ...given, signal: AbortSignal.any([given.signal, closing.signal]) };
    const key = await keyOf(call.projectId);
    const terms = {
      daytona: await createDaytonaClient(key, settings.daytona),
      owner: createHmac("sha256", keyFor(settings, "daytona")).update(call.projectId).digest("hex").slice(0, 32),
      snapshot: settings.daytona.snapshot,
    };
    let heldSinceMs: number | undefined;
    const line = lines.get(key) ?? pLimit(MAX_AT_ONCE);
    lines.set(key, line);
    const hold = () => lease(terms, job, call, () => (heldSinceMs = performance.now()));
    // A tool's step must not wait for the place that its caller holds.
    const start = () => (call.depth ? hold() : line(hold));
    const reuseId = job.container?.reuseId;
    const work = reuseId ? alone(`${call.projectId} ${reuseId}`, start, call.signal) : start();
    going.add(work);
    try {
      return await unlessAborted(
        work.finally(() => going.delete(work)),
        call.signal,
      );
    } catch (error) {
      throw explainDaytonaFailure(error, key);
    } finally {
      if (heldSinceMs !== undefined) call.record({ kind: "daytona", ms: performance.now() - heldSinceMs });
    }
  }

  return {
    run,
    status: (projectId) =>
      keyOf(projectId).then(
        () => AVAILABLE,
        (error: unknown) => unavailable(messageOf(error)),
      ),
    async close() {
      closing.abort(stepError("unavailable", "The server is shutting down."));
      await Promise.allSettled(going);
    },
  };
}
