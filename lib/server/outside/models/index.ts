import { valueAt, type Json } from "@/lib/flow/json";
import { stringifyOutgoing } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import { DAY_MS, PART_MARK } from "@/lib/flow/waiting";
import * as actions from "@/lib/steps/agent/actions";
import { operationIn } from "@/lib/steps/agent/tool-names";
import { performApiCall } from "../apis";
import { performer, type Performance } from "../performer";
import { callTool } from "../tools";
import { waitingOf } from "../waits";
import { describeTools } from "./describe-tools";

const APPROVAL_MS = 7 * DAY_MS;
const REASON = {
  name: "reason",
  label: "If you reject it, tell the model why",
  type: "text",
  required: false,
} as const;

async function ask(opening: actions.Opening, turns: actions.Turn[], performance: Performance) {
  return (await import("./ask")).askModel(opening, turns, performance);
}

async function outputOf(name: string, input: Json, performance: Performance): Promise<Json> {
  const named = operationIn(name);
  if (!named) return callTool(name, input, performance, { isChecked: true });
  performance.caller.stats.fetchCount++;
  const { mcp } = await performance.world.api(named.connection);
  const call = {
    ...named,
    ...(mcp ? { params: input } : { params: valueAt(input, ["params"]) ?? {}, body: valueAt(input, ["body"]) }),
  };
  return performApiCall.perform(call as never, performance) as Promise<Json>;
}

export const agentPerformers = [
  performer(actions.modelChat, (opening, performance) => ask(opening, [], performance)),
  performer(actions.modelContinue, ({ opening, turns }, performance) => ask(opening, turns, performance)),
  performer(actions.describeTools, ({ tools }, performance) => describeTools(tools, performance)),
  performer(actions.agentTool, async ({ name, input }, performance) => {
    try {
      return { output: await outputOf(name, input, performance) };
    } catch (error) {
      performance.signal.throwIfAborted();
      return { error: messageOf(error) };
    }
  }),
  performer(actions.approveTool, ({ name, input }, performance) => {
    const { waiting, waiter } = waitingOf(performance);
    // The answer counts for these very arguments, and once.
    const turn = waiter.turn + PART_MARK + performance.notes.name();
    return waiting.answer({ ...waiter, turn }, APPROVAL_MS, {
      title: `Let the agent call ${name}?`,
      message: stringifyOutgoing(input, 2),
      fields: [REASON],
      approvers: "members",
    });
  }),
  performer(actions.readSession, ({ session }, { world, caller }) => world.session(caller.place.key, session).read()),
  performer(actions.addToSession, async ({ session, ...memory }, { world, caller, key }) => {
    await world.session(caller.place.key, session).add(key(), memory);
    return null;
  }),
];
