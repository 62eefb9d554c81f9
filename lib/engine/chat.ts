// What a flow with a chat trigger says to its visitor.
import { allSteps, edgesBy, ERROR_PORT, portOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { stringifyOutgoing } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import type { Flow } from "@/lib/flow/schema";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { isRespond } from "./reply";

export const chatText = (said: Json): string =>
  typeof said === "string" ? said : said === null ? "" : stringifyOutgoing(said, 2);

/**
 * The steps whose output, if they run and succeed, is sure to be the answer. Only theirs may be shown as it is written:
 * another's may be meant for the team, or for a later step to check.
 */
export const answeringSteps = cached((flow: Flow): string[] => {
  if (triggerConfigOf(flow).type !== "chat" || allSteps(flow).some(({ step }) => isRespond(step))) return [];
  const portsOf = (key: string) => (edgesBy(flow, "from").get(key) ?? []).map(portOf);
  const keys = flow.steps.map(({ key }) => key);
  if (keys.some((key) => new Set(portsOf(key)).size < portsOf(key).length)) return [];
  return keys.filter((key) => portsOf(key).every((port) => port === ERROR_PORT));
});
