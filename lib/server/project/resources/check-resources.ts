import { problemAt, type Problem } from "@/lib/engine/problem";
import { problemsAsTool } from "@/lib/engine/suspending";
import { validateFlow } from "@/lib/engine/validate";
import { describeSyntaxFault, SYNTAX_ERROR, syntaxProblems, type Parse } from "@/lib/engine/validate-syntax";
import { findStep, isTrigger } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import type { Database } from "../../db";
import type { Entry, Library } from "./library";
import { needsOf, type Need } from "./needs";
import { absenceOf, type Catalog, type ResourceKind } from "../../db/resource";

const FIELDS: Partial<Record<ResourceKind, string>> = {
  connection: "connection",
  collection: "collections",
  script: "scriptId",
  tool: "tools",
};

type Fault = { code: string; message: string };

async function codeFault(entry: Entry, parse: Parse): Promise<Fault | undefined> {
  if (entry.kind === "script") {
    const { language, code } = (entry as Entry<"script">).content;
    // The step that runs it chooses the runtime, and so the packages.
    const fault = await parse({ language, code, hasPackages: true });
    const message = fault && `The saved script "${entry.name}" cannot run. ${describeSyntaxFault(fault)}`;
    return message === undefined ? undefined : { code: SYNTAX_ERROR, message };
  }
  const { content: flow } = entry as Entry<"tool">;
  const fault = flow
    ? (validateFlow(flow).errors[0] ?? problemsAsTool(flow)[0] ?? (await syntaxProblems(flow, parse))[0])?.message
    : "Its flow has been deleted.";
  return fault === undefined
    ? undefined
    : { code: "BROKEN_TOOL", message: `The tool "${entry.name}" cannot run. ${fault}` };
}

function absence({ kind, handle, via }: Need, catalog: Catalog): Fault | undefined {
  if (catalog[kind].has(handle)) return undefined;
  const message = absenceOf(kind, handle) + (via === undefined ? "" : ` The tool "${via}" needs it.`);
  return { code: `UNKNOWN_${kind.toUpperCase()}`, message };
}

/** An error for each resource that the flow needs and the project lacks, and for each script or tool that cannot run. */
export async function resourceProblems(
  db: Database,
  projectId: string,
  flow: Flow,
  { library, parse }: { library: Library; parse: Parse },
): Promise<Problem[]> {
  const catalog = await db.resources.catalog(projectId);
  const needs = await needsOf(flow, library);
  const faults = await Promise.all(
    needs.map((need) => (need.entry ? codeFault(need.entry, parse) : absence(need, catalog))),
  );
  return needs.flatMap((need, at) => {
    const fault = faults[at];
    if (!fault) return [];
    if (need.steps.length === 0) return problemAt(null, { ...fault, severity: "error", field: "connections" });
    return need.steps.map((key) => {
      const step = findStep(flow, key)?.step;
      const field = step && isTrigger(step) ? "auth" : FIELDS[need.via === undefined ? need.kind : "tool"];
      const named = field === "connection" && step?.kind === "code" ? "connections" : field;
      return problemAt(key, { ...fault, severity: "error", ...(named && { field: named }) });
    });
  });
}
