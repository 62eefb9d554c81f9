import type { Json } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import { messageOf, stepError } from "@/lib/flow/step-error";
import type { StepContext } from "../define-step";
import { modelChat, modelContinue, textOf, type Offer, type Opening, type Told, type Turn } from "./actions";
import { callTool } from "./call-tool";
import { faultAgainst } from "./check-value";
import type { AgentConfig } from "./config";

type Context = StepContext<AgentConfig>;

/** `fault` completes "The reply …". */
async function readReply(context: Context, text: string): Promise<{ output: Json } | { fault: string }> {
  const { json, schema } = context.config;
  if (!json && !schema) return { output: text };
  let output: Json;
  try {
    // Models often put a code fence around JSON even when told not to, and local ones their thoughts before it.
    output = parseJson(
      text
        .replace(/^\s*<think>.*?<\/think>/s, "")
        .trim()
        .replace(/^```\w*|```$/g, ""),
    );
  } catch (error) {
    return { fault: `is not JSON (${messageOf(error)}).` };
  }
  const fault = schema && (await faultAgainst(context, schema, output, "The schema"));
  return fault ? { fault: `does not match the schema. ${fault}` } : { output };
}

/** Asks the model, and answers its calls, until it gives a reply that will do. */
export async function converse(context: Context, opening: Opening, offers: ReadonlyMap<string, Offer>) {
  const { maxTurns } = context.config;
  const { connection, model } = opening;
  let turns: Turn[] = [];
  let { parts } = await context.call(modelChat, opening);
  for (;;) {
    const isLast = turns.length + 1 >= maxTurns;
    const calls = parts.filter((part) => part.type === "call");
    let told: Told;
    if (calls.length > 0) {
      if (isLast)
        throw stepError(
          "exception",
          `The model was still calling tools in turn ${maxTurns}, which is this step's last. Raise Most turns, or give it clearer instructions.`,
        );
      told = { results: [] };
      // One after another, so that their effects come in the order in which the model wrote them.
      for (const call of calls) told.results.push(await callTool(context, offers, call));
    } else {
      const text = textOf({ parts });
      const read = await readReply(context, text);
      if ("output" in read) return { output: read.output, text };
      if (isLast || turns.some((turn) => "fault" in turn.told))
        throw stepError("http", `The model's reply ${read.fault} It opens with: ${text.slice(0, 200)}`);
      told = { fault: `Your reply ${read.fault} Answer again, with only the corrected JSON.` };
    }
    turns = [...turns, { parts, told }];
    ({ parts } = await context.call(modelContinue, { connection, model, told, opening, turns }));
  }
}
