import { LRUCache } from "lru-cache";
import type { Project } from "@/lib/host";
import type { RunInfo } from "@/lib/flow/run-info";
import { answeringSteps } from "@/lib/engine/chat";
import { problemsAsTool } from "@/lib/engine/suspending";
import { assertRunnable, InvalidFlowError } from "@/lib/engine/validate";
import { contextEntryOf, WEB_TYPES } from "@/lib/flow/connection-types";
import type { Json, JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { MEGABYTE } from "@/lib/flow/limits";
import type { RunResult } from "@/lib/flow/record";
import { stepError } from "@/lib/flow/step-error";
import type { Role } from "@/lib/sdk";
import { NO_PARAMETERS } from "@/lib/sdk/tools";
import type { Access } from "../project/auth/access";
import type { Settings } from "../base/settings";
import { logFault } from "../base/log";
import { digest } from "../base/digest";
import type { Values, World } from "../outside/performer";
import { openCollection } from "../project/collections/records";
import type { Database } from "../db";
import type { Egress } from "../outside/egress";
import { createMcpSessions } from "../outside/mcp";
import { copiedItems } from "./copied-items";
import type { Execution } from "./executor";
import { createRunSecrets } from "../outside/credentials/run-secrets";
import type { Vault } from "../outside/credentials/vault";
import { apiOf } from "../project/resources/connection-api";
import { failForLackOf, needConnection, needResource } from "../project/resources/find-resource";
import { frozenLibrary, liveLibrary, type Library } from "../project/resources/library";
import { createRunFiles } from "./run-files";
import { runSessions } from "./run-sessions";
import { copiedValues, liveValues } from "./run-values";
import { createStaticData } from "./static-data";

const MAX_TOOL_DEPTH = 8;

/** The parts of a run's host that depend on what its project holds. */
export interface RunProject {
  project: Project;
  world: World;
  /** Gives the run's result, once what it has changed is on disk. */
  leave?(result: RunResult): Promise<RunResult>;
}

/** `run` runs the flow behind a tool. */
export type EnterProject = (
  execution: Omit<Execution, "flow"> & Partial<Pick<Execution, "flow">>,
  machine: {
    egress: Egress;
    run(execution: Execution): Promise<RunResult>;
    faultAgainst(schema: JsonObject, value: Json, by: Omit<Execution, "flow">): Promise<string | null>;
  },
) => RunProject;

export function createProjects(db: Database, vault: Vault, access: Access, settings: Settings): EnterProject {
  const { limits } = settings;
  // A version never changes, so nothing here goes stale.
  const frozen = new LRUCache<string, Library>({ maxSize: 64 * MEGABYTE });

  async function libraryOf({ flowId, version, user }: RunInfo): Promise<Library> {
    if (flowId === null || version === null) return liveLibrary(db, user.projectId);
    const key = `${flowId} ${version}`;
    const held = frozen.get(key);
    if (held) return held;
    const rows = await db.versions.frozen(flowId, version);
    const library = frozenLibrary(rows);
    frozen.set(key, library, { size: rows.reduce((sum, { text }) => sum + text.length, 1000) });
    return library;
  }

  return (execution, { egress, run, faultAgainst }) => {
    const { info, stepTimeoutMs, toolDepth = 0, journal, observer } = execution;
    const { projectId, role, id: userId } = info.user;
    const who = { projectId, role: role as Role, userId };
    const secrets = createRunSecrets(vault, projectId, egress, limits);
    const library = lazy(() => libraryOf(info));
    const isTest = info.environment === "test" || execution.isTest === true;
    let own: Values | undefined;
    let mcp: ReturnType<typeof createMcpSessions> | undefined;
    function openValues(): Values {
      const live = info.flowId === null ? undefined : liveValues(db, info.flowId);
      return live && !isTest ? live : copiedValues(live?.get, journal);
    }
    const values = execution.values ?? (() => (own ??= openValues()));
    const statics = lazy(() => createStaticData(values, journal));

    const files = execution.files ?? createRunFiles(db, execution, settings);

    const copied = lazy(() =>
      copiedItems(async (offer) => (info.flowId ? db.seenItems.peek(info.flowId, offer) : undefined)),
    );
    const takeItems: World["takeItems"] = async (offer) => {
      if (toolDepth > 0)
        throw stepError("config", "A tool has no run of its own, so it cannot remember items. Use a Flow step.");
      if (isTest || info.flowId === null) return copied()(offer);
      await execution.stored?.();
      return db.seenItems.take(info.flowId, info.runId, offer);
    };

    /** A tool acts as the run that called it, and finds what that run's version froze. */
    const runTool: World["runTool"] = async (name, input, { signal, key, isChecked }) => {
      if (toolDepth >= MAX_TOOL_DEPTH) throw new Error(`Tools that call tools stop at a depth of ${MAX_TOOL_DEPTH}.`);
      const { content: flow } = (await (await library()).tool(name)) ?? failForLackOf("tool", name);
      if (!flow) throw new Error(`The flow that the tool "${name}" runs has been deleted.`);
      assertRunnable(flow);
      if (problemsAsTool(flow).length > 0) throw new InvalidFlowError(problemsAsTool(flow));
      const fault =
        flow.offer &&
        !isChecked &&
        (await faultAgainst(flow.offer.parameters, input, { info, signal, toolDepth: toolDepth + 1 }));
      if (fault) throw stepError("config", `The arguments of the tool "${name}" are not valid. ${fault}`);
      const keyPrefix = digest(key()).slice(0, 32);
      const staticData = execution.staticData ?? (() => statics().forTools);
      const shared = { info, isTest: execution.isTest, toolName: name, stepTimeoutMs, values, files, staticData };
      return run({ ...shared, flow, ctx: { input }, keyPrefix, toolDepth: toolDepth + 1, signal });
    };

    const describeTool: World["describeTool"] = async (name) => {
      const { content } = (await (await library()).tool(name)) ?? failForLackOf("tool", name);
      const { description = "" } = (await db.resources.catalog(projectId)).tool.get(name)?.settings ?? {};
      return content?.offer ?? { description, parameters: NO_PARAMETERS };
    };

    // A turn does not wait for its tokens to be stored.
    let counted: Promise<unknown> | undefined;
    const countTokens: World["countTokens"] = (used) => {
      if (used.inputTokens + used.outputTokens === 0) return;
      const adding = db.usage.add({ projectId, flowId: info.flowId, runId: info.runId }, { kind: "model", ...used });
      counted = Promise.all([counted, adding.catch((error: unknown) => logFault("counting a model's tokens", error))]);
    };

    return {
      project: {
        scriptQuotaMs: access.project(projectId).scriptQuotaMs,
        secret: secrets.secret,
        async savedScript(id) {
          const { name, content } = (await (await library()).script(id)) ?? failForLackOf("script", id);
          return { name, ...content };
        },
        async connections(names) {
          const catalog = await db.resources.catalog(projectId);
          return names.map((name) => {
            const { id, settings } = needResource(catalog, "connection", name);
            return contextEntryOf({ id, name, ...settings });
          });
        },
      },
      world: {
        egress: { ...egress, send: secrets.send },
        http: secrets.http,
        stream: secrets.stream,
        servers: () => vault.servers.of(projectId),
        async api(name) {
          const connection = needConnection(await db.resources.catalog(projectId), name, WEB_TYPES);
          if (connection.settings.type === "http") return apiOf(db, connection);
          return (mcp ??= createMcpSessions(secrets, execution.signal)).apiOf(name);
        },
        openCollection: (name, witness) => openCollection(db, who, name, witness),
        files,
        values,
        staticData: execution.staticData ?? (() => statics().forSteps),
        takeItems,
        runTool,
        describeTool,
        session: runSessions(db, info, isTest, execution.toolName),
        countTokens,
        showReply: (key) =>
          observer && execution.flow && answeringSteps(execution.flow).includes(key)
            ? (text) => observer.stepReply?.(key, text)
            : undefined,
      },
      async leave(result) {
        mcp?.close();
        const saved = await statics().save(result);
        await own?.flush();
        if (counted) await counted;
        return saved;
      },
    };
  };
}
