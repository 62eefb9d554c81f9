import { problemAt } from "@/lib/engine/problem";
import { validateFlow, type Validation } from "@/lib/engine/validate";
import type { Flow } from "@/lib/flow/schema";
import type { Database, Draft } from "../../db";
import { resourceProblems } from "../resources/check-resources";

/** The engine's validation, and what only the server can know. */
export async function checkFlow(db: Database, projectId: string, flow: Flow, publishing?: Draft): Promise<Validation> {
  const { errors, warnings } = validateFlow(flow);
  const refuse = (step: string | null, field: string, code: string, message: string) =>
    errors.push(problemAt(step, { severity: "error", field, code, message }));

  if (typeof flow.runAs === "object" && !(await db.projects.hasMember(projectId, flow.runAs.userId)))
    refuse(null, "runAs", "UNKNOWN_USER", `This project has no user "${flow.runAs.userId}".`);
  if (flow.onFailure && !(await db.flows.find(projectId, flow.onFailure)))
    refuse(null, "onFailure", "UNKNOWN_FAILURE_FLOW", `This project has no flow "${flow.onFailure}".`);
  errors.push(...(await resourceProblems(db, projectId, flow, publishing)));
  return { errors, warnings };
}
