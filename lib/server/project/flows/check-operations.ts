import { problemAt, type Problem } from "@/lib/engine/problem";
import { allSteps } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import { argumentFaults, unknownOperationMessage } from "@/lib/openapi/arguments";
import { configOf } from "@/lib/steps";
import { api as apiStep, type ApiConfig } from "@/lib/steps/api";
import type { Database } from "../../db";
import { apiOf } from "../resources/connection-api";

/** An error for each step whose operation is not its connection's, or whose arguments do not fit it. */
export async function operationProblems(db: Database, projectId: string, flow: Flow): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { step, loops } of allSteps(flow)) {
    if (step.kind !== apiStep.kind || [step, ...loops].some(({ disabled }) => disabled)) continue;
    const config = configOf(step) as ApiConfig;
    const connection = (await db.resources.catalog(projectId)).connection.get(config.connection);
    if (connection?.settings.type !== "http" || !config.operation) continue;
    const api = await apiOf(db, { ...connection, settings: connection.settings });
    const operation = api.operation(config.operation);
    const faults = operation
      ? argumentFaults(operation, config)
      : [{ field: "operation", message: unknownOperationMessage(config.connection, config.operation, api.summaries) }];
    const code = operation ? "BAD_ARGUMENTS" : "UNKNOWN_OPERATION";
    problems.push(...faults.map((fault) => problemAt(step.key, { ...fault, code, severity: "error" })));
  }
  return problems;
}
