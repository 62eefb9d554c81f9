import { problemAt } from "@/lib/engine/problem";
import { validateFlow, type Validation } from "@/lib/engine/validate";
import { triggerOf } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import { triggerConfigOf } from "@/lib/steps/trigger";
import type { Database } from "../db";

/** The engine's validation, and what only the server can know. */
export async function checkFlow(db: Database, projectId: string, flow: Flow): Promise<Validation> {
  const { errors, warnings } = validateFlow(flow);
  const refuse = (step: string | null, field: string, code: string, message: string) =>
    errors.push(problemAt(step, { severity: "error", field, code, message }));

  const { type, auth } = triggerConfigOf(flow);
  if (type === "webhook" && auth) {
    const message = "This server cannot check a webhook's credentials. Remove the setting to publish a public webhook.";
    refuse(triggerOf(flow)?.key ?? null, "auth", "WEBHOOK_AUTH_UNAVAILABLE", message);
  }
  if (typeof flow.runAs === "object" && !(await db.projects.hasMember(projectId, flow.runAs.userId)))
    refuse(null, "runAs", "UNKNOWN_USER", `This project has no user "${flow.runAs.userId}".`);
  if (flow.onFailure && !(await db.flows.find(projectId, flow.onFailure)))
    refuse(null, "onFailure", "UNKNOWN_FAILURE_FLOW", `This project has no flow "${flow.onFailure}".`);
  return { errors, warnings };
}
