import pLimit, { type LimitFunction } from "p-limit";
import { failure, messageOf, stepError } from "@/lib/flow/step-error";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import type { Egress } from "../../outside/egress";
import { logFault } from "../../base/log";
import type { Settings } from "../../base/settings";
import { probeSystem } from "./jail/probe";
import { Spares } from "./jail/spares";
import type { System } from "./jail/system";
import { createKeptSandboxes } from "./kept";
import { AVAILABLE, unavailable, type ExtendJail, type MachineCall, type MachineRuntime } from "../machine";
import { createPackageCache } from "./packages/cache";
import { serveHttp } from "./proxy";
import { runScript } from "./run-script";
import { ContainerStep } from "./step";
import { createLocks, inTurn } from "../../base/locks";

const SWEEP_EVERY_MS = 10 * 60_000;
/** The operator may install what was missing without a restart. */
const PROBE_AGAIN_MS = 10_000;
const NO_PYTHON =
  'Python containers need Python 3.9 or later on the server, as from "apt install python3 python3-pip".';
/** The next interpreter is in `work` before the files are, so that must come back as a folder, even if it was made a link. */
const KEPT_FOLDERS = ["work/.", "home", "tmp"];
const NOT_KEPT = failure("size", "The sandbox could not be kept, as its files could not be packed.");

/** Real Node.js and CPython in a bubblewrap jail. No process starts before the first call. */
export function createContainerRuntime(settings: Settings, egress: Egress, extendJail?: ExtendJail): MachineRuntime {
  const kept = createKeptSandboxes(settings);
  const packages = createPackageCache(settings);
  // Each level of tool calls has its own, as callers hold theirs while they wait.
  const slotsByDepth: LimitFunction[] = [];
  const spares = new Spares(settings.containers);
  const alone = createLocks();
  const closing = new AbortController();
  const going = new Set<Promise<unknown>>();

  let probing: Promise<System> | undefined;
  const findSystem = () =>
    (probing ??= probeSystem(settings).catch((error: unknown) => {
      setTimeout(() => (probing = undefined), PROBE_AGAIN_MS).unref();
      throw error;
    }));

  function track<Result>(work: Promise<Result>): Promise<Result> {
    going.add(work);
    return work.finally(() => going.delete(work));
  }

  const sweep = () =>
    track(Promise.all([kept.sweep(), packages.sweep()])).catch((error) => logFault("clearing old sandboxes", error));
  const sweeper = setInterval(sweep, SWEEP_EVERY_MS).unref();
  void sweep();

  async function runStep(step: ContainerStep): Promise<ScriptResult> {
    const { job, call, defer } = step;
    const { persist, reuseId } = job.container ?? {};
    const earlier = reuseId === undefined ? undefined : await kept.open(call.projectId, reuseId, defer);
    const installed = await packages.provide(step, earlier?.layers);
    const keeping = persist || earlier ? await kept.begin(call.projectId, reuseId, defer) : undefined;
    const extension = (await extendJail?.(job, call)) ?? {};
    defer(() => extension.close?.());
    const ports = Object.entries(extension.ports ?? {}).map(([port, listener]) => [port, serveHttp(listener)]);

    const { result, archivedBytes } = await runScript(step, {
      sitePackages: installed.sitePackages,
      mounts: [...installed.mounts, ...(extension.mounts ?? [])],
      path: [...installed.path, ...(extension.path ?? [])],
      env: { ...installed.env, ...extension.env },
      ports: Object.fromEntries(ports),
      restoreFrom: earlier?.archive,
      archive: keeping && { folders: KEPT_FOLDERS, to: keeping.archive },
    });
    result.warnings.push(...installed.warnings);
    // A step that fails writes no id, so a new sandbox would be out of reach.
    if (!keeping || (result.error && !earlier)) return result;
    if (archivedBytes === undefined) return { ...result, value: undefined, error: result.error ?? NOT_KEPT };
    await keeping.commit(archivedBytes, installed.layers);
    return persist ? { ...result, sandboxId: keeping.id } : result;
  }

  async function run(job: ScriptJob, given: MachineCall): Promise<ScriptResult> {
    const system = await findSystem();
    if (job.source.language === "python" && !system.python) throw stepError("unavailable", NO_PYTHON);
    const call = { ...given, signal: AbortSignal.any([given.signal, closing.signal]) };
    const step = new ContainerStep(job, call, system, settings, spares, egress);
    const slots = (slotsByDepth[call.depth ?? 0] ??= pLimit(settings.containers.atOnce));
    function start() {
      const mustWait = slots.activeCount + slots.pendingCount >= slots.concurrency;
      if (mustWait) call.progress("Waiting for a free container");
      return inTurn(slots, call.signal, () => {
        if (mustWait) call.progress();
        return runStep(step).finally(() => step.finish());
      });
    }
    const reuseId = job.container?.reuseId;
    return reuseId === undefined ? start() : alone(`${call.projectId} ${reuseId}`, start, call.signal);
  }

  return {
    run: (job, call) =>
      track(run(job, call)).catch((error: unknown) => {
        const { syscall, code } = error as NodeJS.ErrnoException;
        if (syscall === undefined) throw error;
        // Its message has the server's paths.
        logFault("running a container", error);
        throw stepError(
          "unavailable",
          `The server failed at "${syscall.split(" ")[0]}" for this container (${code}). Its log says more.`,
        );
      }),
    status: () =>
      track(findSystem()).then(
        ({ python }) => (python ? AVAILABLE : { ...AVAILABLE, without: { python: NO_PYTHON } }),
        (error: unknown) => unavailable(messageOf(error)),
      ),
    async close() {
      clearInterval(sweeper);
      closing.abort(stepError("unavailable", "The server is shutting down."));
      await Promise.allSettled([...going, spares.close()]);
    },
  };
}
