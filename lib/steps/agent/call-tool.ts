import { isJsonObject, valueAt, type Json } from "@/lib/flow/json";
import { jsonToText, parseJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import type { StepContext } from "../define-step";
import { agentTool, approveTool, type Offer, type ReplyPart } from "./actions";
import { faultAgainst } from "./check-value";
import type { AgentConfig } from "./config";
import { isAmong } from "./tool-names";

const MAX_RESULT_LENGTH = 100_000;

export type ModelCall = Extract<ReplyPart, { type: "call" }>;

async function outcomeOf(
  context: StepContext<AgentConfig>,
  offers: ReadonlyMap<string, Offer>,
  { id, name: asked, arguments: text }: ModelCall,
): Promise<{ output: Json } | { error: string }> {
  const offer = offers.get(asked);
  if (!offer)
    return { error: `There is no tool "${asked}". You may call: ${[...offers.keys()].join(", ") || "none"}.` };
  const notRun = (why: string) => ({ error: `The tool was not run. ${why}` });
  let input: Json;
  try {
    input = parseJson(text.trim() || "{}");
  } catch (error) {
    return notRun(`Its arguments are not valid JSON: ${messageOf(error)}.`);
  }
  if (!isJsonObject(input)) return notRun("Its arguments must be a JSON object.");
  const { tool: name, parameters } = offer;
  const fault = await faultAgainst(context, parameters, input, `The parameters of the tool "${name}"`);
  if (fault) return notRun(`Its arguments are not valid. ${fault}`);
  if (isAmong(context.config.askBefore, name)) {
    const ended = await context.call(approveTool, { id, name, input });
    if (!("answer" in ended)) return notRun("Nobody approved this call in time.");
    const reason = valueAt(ended.answer, ["values", "reason"]);
    if (valueAt(ended.answer, ["approved"]) !== true)
      return notRun(`A person rejected this call${reason ? `: ${jsonToText(reason)}` : "."}`);
  }
  return context.call(agentTool, { id, name, input });
}

/** Gives what the model is told of its call. */
export async function callTool(context: StepContext<AgentConfig>, offers: ReadonlyMap<string, Offer>, call: ModelCall) {
  const outcome = await outcomeOf(context, offers, call);
  const isError = "error" in outcome;
  let text = isError ? outcome.error : jsonToText(outcome.output);
  if (text.length > MAX_RESULT_LENGTH) {
    const cut = `cut off after ${MAX_RESULT_LENGTH} of its ${text.length} characters`;
    context.report.warnings.push(`What the model was told of "${call.name}" was ${cut}.`);
    text = `${text.slice(0, MAX_RESULT_LENGTH).replace(/\p{Surrogate}$/u, "")}\n[This result was ${cut}.]`;
  }
  return { id: call.id, name: call.name, text, isError };
}
