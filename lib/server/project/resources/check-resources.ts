import { problemAt, type Problem } from "@/lib/engine/problem";
import { validateFlow } from "@/lib/engine/validate";
import { findStep, isTrigger } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import type { Database, Draft } from "../../db";
import { liveLibrary, type Entry } from "./library";
import { needsOf, type Need } from "./needs";
import { absenceOf, type Catalog, type ResourceKind } from "../../db/resource";

const FIELDS: Partial<Record<ResourceKind, string>> = {
  connection: "connection",
  collection: "collections",
  script: "scriptId",
  tool: "tools",
};

function faultOf({ kind, handle, entry, via }: Need, catalog: Catalog): { code: string; message: string } | undefined {
  if (!catalog[kind].has(handle)) {
    const message = absenceOf(kind, handle) + (via === undefined ? "" : ` The tool "${via}" needs it.`);
    return { code: `UNKNOWN_${kind.toUpperCase()}`, message };
  }
  if (entry?.kind !== "tool") return undefined;
  const { content: flow } = entry as Entry<"tool">;
  const fault = flow ? validateFlow(flow).errors[0]?.message : "Its flow has been deleted.";
  return fault === undefined
    ? undefined
    : { code: "BROKEN_TOOL", message: `The tool "${handle}" cannot run. ${fault}` };
}

/** An error for each resource that the flow needs and the project lacks. */
export async function resourceProblems(
  db: Database,
  projectId: string,
  flow: Flow,
  publishing?: Draft,
): Promise<Problem[]> {
  const catalog = await db.resources.catalog(projectId);
  const needs = await needsOf(flow, liveLibrary(db, projectId, publishing));
  return needs.flatMap((need) => {
    const fault = faultOf(need, catalog);
    if (!fault) return [];
    if (need.steps.length === 0) return problemAt(null, { ...fault, severity: "error", field: "connections" });
    return need.steps.map((key) => {
      const step = findStep(flow, key)?.step;
      const field = step && isTrigger(step) ? "auth" : FIELDS[need.via === undefined ? need.kind : "tool"];
      return problemAt(key, { ...fault, severity: "error", ...(field && { field }) });
    });
  });
}
