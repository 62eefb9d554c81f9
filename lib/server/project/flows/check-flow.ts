import { problemAt, type Problem } from "@/lib/engine/problem";
import { reachOf } from "@/lib/engine/reach";
import { validateFlow, type Validation } from "@/lib/engine/validate";
import { syntaxProblems, type Parse } from "@/lib/engine/validate-syntax";
import type { Flow } from "@/lib/flow/schema";
import type { Database } from "../../db";
import { resourceProblems } from "../resources/check-resources";
import type { Library } from "../resources/library";
import { operationProblems } from "./check-operations";

export interface Checking {
  db: Database;
  projectId: string;
  /** Where the flow's saved scripts and tools would come from. */
  library: Library;
  parse: Parse;
}

async function settingProblems({ db, projectId }: Checking, { runAs, onFailure }: Flow): Promise<Problem[]> {
  const problems: Problem[] = [];
  const add = (severity: Problem["severity"], field: string, code: string, message: string) =>
    problems.push(problemAt(null, { severity, field, code, message }));

  if (typeof runAs === "object" && !(await db.projects.hasMember(projectId, runAs.userId)))
    add("error", "runAs", "UNKNOWN_USER", "The person that the flow runs as is not in this project. Choose another.");
  const handler = onFailure ? await db.flows.find(projectId, onFailure) : undefined;
  if (handler === null) add("error", "onFailure", "UNKNOWN_FAILURE_FLOW", `This project has no flow "${onFailure}".`);
  else if (handler && !handler.publication)
    add(
      "warning",
      "onFailure",
      "FAILURE_FLOW_IS_DRAFT",
      `The failure flow "${handler.name}" is not published, so a failure runs its draft, as it is at that moment and with only the public's rights. Publish it too.`,
    );
  return problems;
}

/** The flow may be one that is published along with this one, or this one itself, so only a missing one is an error. */
async function calledFlowProblems({ db, projectId }: Checking, flow: Flow): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { kind, name: id, steps } of reachOf(flow).values()) {
    if (kind !== "flow") continue;
    const called = await db.flows.find(projectId, id);
    if (called?.publication) continue;
    const fault: Omit<Problem, "step"> = called
      ? {
          code: "CALLED_FLOW_IS_DRAFT",
          severity: "warning",
          message: `The flow "${called.name}" is not published, so this step fails until it is.`,
        }
      : { code: "UNKNOWN_FLOW", severity: "error", message: `This project has no flow "${id}". Choose another.` };
    problems.push(...steps.map((key) => problemAt(key, { ...fault, field: "flowId" })));
  }
  return problems;
}

/** The engine's validation, and what only the server can know. */
export async function checkFlow(checking: Checking, flow: Flow): Promise<Validation> {
  const { errors, warnings } = validateFlow(flow);
  const found = [
    ...(await syntaxProblems(flow, checking.parse)),
    ...(await settingProblems(checking, flow)),
    ...(await calledFlowProblems(checking, flow)),
    ...(await resourceProblems(checking.db, checking.projectId, flow, checking)),
    ...(await operationProblems(checking.db, checking.projectId, flow)),
  ];
  for (const problem of found) (problem.severity === "warning" ? warnings : errors).push(problem);
  return { errors, warnings };
}
