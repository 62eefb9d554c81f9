// An Agent step's recorded calls, as the conversation that they were.
import { valueAt, type Json } from "@/lib/flow/json";
import { jsonToText, parseJsonOrText } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";
import { agentTool, approveTool, modelChat, modelContinue, textOf, type ModelReply } from "./actions";

export type Line =
  | { from: "instructions" | "earlier prompt" | "earlier reply" | "prompt" | "correction" | "failure"; text: string }
  | { from: "model"; text: string; durationMs?: number; inputTokens: number; outputTokens: number }
  | ToolLine;

export interface ToolLine {
  from: "tool";
  name: string;
  input: Json;
  outcome: "done" | "failed" | "not run";
  result?: Json;
  durationMs?: number;
  approvedBy?: string;
}

const isModelCall = ({ method }: Call) => method === modelChat.name || method === modelContinue.name;

export const hasConversation = (calls: readonly Call[]): boolean => calls.some(isModelCall);

const listAt = (value: Json | undefined, ...path: string[]): Json[] => [valueAt(value, path) ?? []].flat();
const textAt = (value: Json | undefined, name: string) => jsonToText(valueAt(value, [name]) ?? "");

function openingLines(args: Json): Line[] {
  const files = listAt(args, "files").map((file) => `[${textAt(file, "filename") || "A file"}]\n`);
  const lines: (Line & { text: string })[] = [
    { from: "instructions", text: textAt(args, "system") },
    ...listAt(args, "history").flatMap((one) => [
      { from: "earlier prompt" as const, text: textAt(one, "prompt") },
      { from: "earlier reply" as const, text: textAt(one, "reply") },
    ]),
    // A request that is too long to keep is one abridged text.
    { from: "prompt", text: typeof args === "string" ? args : files.join("") + textAt(args, "prompt") },
  ];
  return lines.filter(({ text }) => text);
}

/** `made` are the calls between this reply and the next, whose request is `next`. */
function toolLines({ parts }: ModelReply, made: Call[], next?: Call): ToolLine[] {
  const told = listAt(next?.args, "told", "results");
  const left = [...made];
  return parts
    .filter((part) => part.type === "call")
    .map(({ id, name, arguments: text }, at) => {
      const take = (method: string) => {
        const found = left.findIndex((one) => one.method === method && textAt(one.args, "id") === id);
        return found < 0 ? undefined : left.splice(found, 1)[0];
      };
      const [answer, call] = [valueAt(take(approveTool.name)?.result, ["answer"]), take(agentTool.name)];
      const output = valueAt(call?.result, ["output"]);
      return {
        from: "tool",
        name: textAt(call?.args, "name") || name,
        input: parseJsonOrText(text),
        outcome: !call ? "not run" : output !== undefined || call.tooLarge ? "done" : "failed",
        result: output !== undefined ? output : (valueAt(call?.result, ["error"]) ?? valueAt(told[at], ["text"])),
        durationMs: call?.durationMs,
        ...(valueAt(answer, ["approved"]) === true && { approvedBy: textAt(answer, "by") || "a member" }),
      };
    });
}

export function conversationOf(calls: readonly Call[]): Line[] {
  const places = calls.flatMap((call, at) => (isModelCall(call) ? at : []));
  return places.flatMap((at, turn): Line[] => {
    const { method, args, result, error, durationMs, tooLarge } = calls[at] as Call;
    const fault = textAt(valueAt(args, ["told"]), "fault");
    const asked: Line[] =
      method === modelChat.name ? openingLines(args) : fault ? [{ from: "correction", text: fault }] : [];
    if (!Array.isArray(valueAt(result, ["parts"]))) {
      const why = typeof error === "string" ? error : error?.message;
      return [...asked, { from: "failure", text: why ?? (tooLarge ? "The run kept no more." : "No reply came.") }];
    }
    const reply = result as ModelReply;
    const { inputTokens, outputTokens } = reply;
    const end = places[turn + 1] ?? calls.length;
    return [
      ...asked,
      { from: "model", text: textOf(reply), durationMs, inputTokens, outputTokens },
      ...toolLines(reply, calls.slice(at + 1, end), calls[end]),
    ];
  });
}
