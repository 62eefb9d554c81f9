import type { Host } from "@/lib/host";
import type { RunOptions, RunWaits } from "@/lib/engine/options";
import type { RunInfo } from "@/lib/flow/run-info";
import { runFlow } from "@/lib/engine/run-flow";
import { evaluateApart } from "@/lib/engine/step-expressions";
import type { RunResult } from "@/lib/flow/record";
import type { Scope } from "@/lib/flow/scope";
import { messageOf, stepError } from "@/lib/flow/step-error";
import type { Runtime, ScriptJob, ScriptResult } from "@/lib/script/job";
import { RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { schemaJob } from "@/lib/script/schema-job";
import type { RuntimeStatus } from "@/lib/sdk";
import type { Expressions } from "@/lib/steps/expressions";
import { digest } from "../base/digest";
import { AVAILABLE, unavailable, type MachineCall } from "../runtimes/machine";
import { createMachines, type MachineOptions } from "../runtimes/machines";
import { createEgress } from "../outside/egress";
import type { Waiting, World } from "../outside/performer";
import { PACKAGE_ROOT } from "../base/installation";
import { NO_PROJECT } from "./no-project";
import { createCodeParser } from "./parse-code";
import { performCalls } from "./perform-calls";
import type { EnterProject, RunProject } from "./run-project";
import { createRunnerPool } from "../runtimes/runner";
import { findDeno } from "../runtimes/runner/launch";
import type { Settings } from "../base/settings";

/** With the role, so that nothing which a weaker token leaves in a runner meets its maker's own runs. */
const callerOf = ({ user }: Pick<RunInfo, "user">) => `user:${user.id}:${user.role}`;

export interface Execution extends Omit<RunOptions, "host"> {
  /** Answers the webhook call that is waiting, if there is one. */
  respond?: Host["respond"];
  waits?: RunWaits & Waiting;
  /** How many tool calls lead to this flow. */
  toolDepth?: number;
  toolName?: string;
  /** What its idempotency keys begin with, if not its own id: the first run that it continues, or the call of its tool. */
  keyPrefix?: string;
  /** It is a test, although it may run a published version. */
  isTest?: boolean;
  /** For a tool: the store and the static data of the run that called it. */
  values?: World["values"];
  staticData?: World["staticData"];
  /** The ids of the stored files that it starts with. */
  givenFiles?: string[];
  /** For a tool: the files of the run that called it. */
  files?: World["files"];
  /** Resolves when the run has its row. */
  stored?(): Promise<void>;
}

/** All that a replay is given of the machine. No part of it can reach a network, a secret or a collection. */
export interface Sealed extends Pick<Host, "limits" | "publicEnv" | "digest" | "runScript"> {
  project: Omit<Host["project"], "secret">;
  storedFiles: Pick<Host["files"], "sizeOf" | "read">;
}

/** Runs a script on another machine, if that is where its sandbox is. Otherwise it gives nothing. */
export type ForwardScript = (job: ScriptJob, call: Omit<MachineCall, "record">) => Promise<ScriptResult | undefined>;

/** Runs flows on this machine, with real runners and the real network. It stores nothing, so the CLI uses it too. */
export function createExecutor(
  settings: Settings,
  options: { machines?: MachineOptions; enterProject?: EnterProject; forward?: ForwardScript } = {},
) {
  const { limits, wheelsDir, maxRunners, publicEnv } = settings;
  const { enterProject = NO_PROJECT } = options;
  const pool = createRunnerPool({ root: PACKAGE_ROOT, wheelsDir, limits, maxRunners });
  const egress = createEgress(settings);
  const machines = createMachines(settings, egress, options.machines);

  let ready: Promise<void> | undefined;

  const machine: Parameters<EnterProject>[1] = {
    egress,
    run,
    async faultAgainst(schema, value, { info, signal = new AbortController().signal, toolDepth: depth }) {
      const owner = { projectId: info.user.projectId, flowId: info.flowId, tenant: callerOf(info) };
      const grants = { network: "off" as const, collections: [], tools: [] };
      const job = { ...schemaJob(schema, value), stepKey: "", grants };
      const result = await pool.run(job, { signal, owner, depth, bridge: () => Promise.resolve(null) });
      if (result.error) throw stepError("config", `The tool's parameters cannot be used: ${result.error.message}`);
      return result.value as string | null;
    },
  };

  async function run(execution: Execution): Promise<RunResult> {
    const entered = enterProject(execution, machine);
    const result = await runFlow({ ...execution, host: hostFor(execution, entered) });
    return entered.leave?.(result) ?? result;
  }

  const runOnMachine: typeof machines.run = async (job, call) =>
    (await options.forward?.(job, call)) ?? machines.run(job, call);

  function hostFor(execution: Omit<Execution, "flow">, { project, world }: RunProject): Host {
    const { info, respond, observer, journal, waits, toolDepth: depth, keyPrefix = info.runId } = execution;
    const { projectId } = info.user;
    // A Python runner serves one published flow, or one person's test runs, and never both.
    const tenant = info.environment === "production" ? `flow:${info.flowId}` : callerOf(info);
    const owner = { projectId, flowId: info.flowId, tenant };
    return {
      limits,
      project,
      files: world.files,
      digest,
      call: performCalls(waits ? { ...world, waiting: waits } : world, info.runId, keyPrefix, journal),
      respond: respond ?? (() => true),
      runScript(job, signal, bridge) {
        const options = { signal, bridge, depth };
        if (!RUNTIME_DEFINITIONS[job.runtime].isMachine) return pool.run(job, { ...options, owner });
        const progress = (text?: string) => observer?.stepProgress?.(job.stepKey, text);
        return runOnMachine(job, { ...options, ...owner, runId: info.runId, progress });
      },
      publicEnv: async (names) =>
        Object.fromEntries(
          names.flatMap((name) => {
            const value = publicEnv.get(name);
            return value === undefined ? [] : [[name, value]];
          }),
        ),
    };
  }

  return {
    run,
    faultAgainst: machine.faultAgainst,
    runOnThisMachine: machines.run,
    parserFor: createCodeParser((job, user) =>
      pool.run(job, {
        signal: new AbortController().signal,
        owner: { projectId: user.projectId, flowId: null, tenant: callerOf({ user }) },
        bridge: () => Promise.reject(new Error("Nothing can be called while code is parsed.")),
      }),
    ),
    /** Evaluates expressions of a published flow ahead of its run. */
    evaluateForCall(
      { projectId, flowId }: { projectId: string; flowId: string },
      expressions: Expressions,
      scope: Scope,
    ) {
      const owner = { projectId, flowId, tenant: `flow:${flowId}` };
      const runScript: Host["runScript"] = (job, signal, bridge) => pool.run(job, { signal, owner, bridge });
      return evaluateApart({ host: { runScript }, key: "", signal: new AbortController().signal }, expressions, scope);
    },
    /** For a replay. Its scripts are a draft's, so they never share a published flow's runner. */
    sealed(info: RunInfo, givenFiles?: string[]): Sealed {
      const { project, publicEnv, files } = hostFor({ info }, enterProject({ info, givenFiles }, machine));
      const owner = { projectId: info.user.projectId, flowId: info.flowId, tenant: callerOf(info) };
      return {
        limits,
        project,
        storedFiles: { sizeOf: files.sizeOf, read: files.read },
        publicEnv,
        digest,
        runScript: (job, signal, bridge) => pool.run(job, { signal, owner, bridge }),
      };
    },
    /** Resolves once a first runner has started. Rejects with what is missing when scripts cannot run here. */
    ready: () =>
      (ready ??= pool.ready().catch((error: unknown) => {
        ready = undefined;
        throw error;
      })),
    /** Which runtimes the project's steps can use here. It starts no runner. */
    async runtimes(projectId: string): Promise<Record<Runtime, RuntimeStatus>> {
      const runner = await findDeno(PACKAGE_ROOT).then(
        () => AVAILABLE,
        (error) => unavailable(messageOf(error)),
      );
      return { quickjs: runner, pyodide: runner, v8: runner, ...(await machines.status(projectId)) };
    },
    async close() {
      await Promise.all([pool.close(), machines.close(), egress.close()]);
    },
  };
}

export type Executor = ReturnType<typeof createExecutor>;
