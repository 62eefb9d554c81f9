import { namesOf } from "@/lib/actions/targets";
import { stepReach, varsOf } from "@/lib/engine/reach";
import { allSteps } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Flow } from "@/lib/flow/schema";
import { updateFlow } from "./fields";

/** The connections that steps name, their fallbacks included. */
export const namedConnections = cached((flow: Flow): ReadonlySet<string> => {
  const project = { vars: varsOf(flow) };
  return new Set(allSteps(flow).flatMap(({ step }) => namesOf(stepReach(step, project), "connection")));
});

/** A script in the `main` style reads the list through `context`, and a saved script may be in that style. */
const scriptsMayRead = (flow: Flow) =>
  allSteps(flow).some(({ step: { config } }) => config.style === "main" || config.scriptId != null);

/** After an edit: lists each connection that a step names, and drops one that has lost its last step. */
export function withConnections(before: Flow, after: Flow): Flow {
  const [was, is] = [namedConnections(before), namedConnections(after)];
  const listed = after.connections ?? [];
  const kept = listed.filter((name) => is.has(name) || !was.has(name) || scriptsMayRead(after));
  const added = [...is].filter((name) => !listed.includes(name));
  if (kept.length === listed.length && added.length === 0) return after;
  return updateFlow(after, { connections: kept.length + added.length > 0 ? [...kept, ...added] : undefined });
}
