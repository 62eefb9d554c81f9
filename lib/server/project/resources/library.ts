import type { SavedScript } from "@/lib/host";
import type { JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import type { Database, Draft, FrozenRow } from "../../db";
import { hashOf, parseStored } from "../../db/stored-json";
import { calledFlow, oneStepFlow, scriptFlow } from "../tools/tool-flow";
import type { Resource } from "../../db/resource";

/** `offer` is there for a tool that states its parameters. */
export type ToolFlow = Flow & { offer?: { description: string; parameters: JsonObject } };

interface Contents {
  script: Omit<SavedScript, "name">;
  /** `null` when the flow that the tool runs has been deleted. */
  tool: ToolFlow | null;
}
export type CodeKind = keyof Contents;

/** A saved script or a tool, as much of it as decides what a run does. */
export interface Entry<Kind extends CodeKind = CodeKind> {
  kind: Kind;
  handle: string;
  id: string;
  name: string;
  content: Contents[Kind];
}

/** Where a run finds saved scripts and tools: in the project as it is, or in what a version froze. */
export type Library = { [Kind in CodeKind]: (handle: string) => Promise<Entry<Kind> | undefined> };

/** `publishing` is a draft that counts as published already, for a flow that calls itself. */
export function liveLibrary(db: Database, projectId: string, publishing?: Draft): Library {
  async function flowOf({ name, settings }: Resource<"tool">): Promise<Flow | null> {
    if (settings.type === "script") return scriptFlow(name, settings.scriptId);
    if (settings.type === "http") return oneStepFlow(name, "http", settings.config);
    const { flowId } = settings;
    const found =
      flowId === publishing?.id
        ? publishing
        : ((await db.versions.published(projectId, flowId)) ?? (await db.flows.draft(projectId, flowId)));
    return found && calledFlow(found.flow);
  }

  return {
    async script(handle) {
      const script = (await db.resources.catalog(projectId)).script.get(handle);
      if (!script) return undefined;
      const { description, ...content } = script.settings;
      return { kind: "script", handle, id: script.id, name: script.name, content };
    },
    async tool(handle) {
      const tool = (await db.resources.catalog(projectId)).tool.get(handle);
      if (!tool) return undefined;
      const [flow, { description, parameters }] = [await flowOf(tool), tool.settings];
      // A version keeps the parameters with the code that reads them.
      const content = flow && parameters ? { ...flow, offer: { description, parameters } } : flow;
      return { kind: "tool", handle, id: tool.id, name: tool.name, content };
    },
  };
}

export function toFrozenRow({ content, ...entry }: Entry): FrozenRow {
  const text = stringifyJson(content);
  return { ...entry, text, hash: hashOf(text) };
}

export function frozenLibrary(rows: FrozenRow[]): Library {
  const entries = new Map(
    rows.map(({ text, ...row }) => [`${row.kind} ${row.handle}`, { ...row, content: parseStored(text) }]),
  );
  const finder =
    <Kind extends CodeKind>(kind: Kind) =>
    async (handle: string) =>
      entries.get(`${kind} ${handle}`) as Entry<Kind> | undefined;
  return { script: finder("script"), tool: finder("tool") };
}
