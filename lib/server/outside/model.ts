import { valueAt } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import { modelChat } from "@/lib/steps/agent/chat";
import { assertSucceeded, readBody } from "@/lib/steps/http/response";
import { performer } from "./performer";

const TIMEOUT_MS = 300_000;
// OpenAI refuses JSON mode unless a message mentions JSON.
const ASK_FOR_JSON = { role: "system", content: "Answer with one JSON object and nothing else." };

export const performChat = performer(modelChat, async ({ connection, model, prompt, json }, { world, signal }) => {
  const question = { role: "user", content: prompt };
  const body = stringifyJson({
    model,
    messages: json ? [ASK_FOR_JSON, question] : [question],
    ...(json && { response_format: { type: "json_object" } }),
  });
  const headers = { "content-type": "application/json" };
  const response = await world.http(
    { method: "POST", url: "chat/completions", connection, headers, body, timeoutMs: TIMEOUT_MS, secrets: [] },
    signal,
  );
  assertSucceeded(response);
  const reply = valueAt(await readBody(response, world.egress.limits), ["choices", 0, "message", "content"]);
  if (typeof reply === "string") return reply;
  throw stepError("http", `The connection "${connection}" did not answer with a chat completion.`);
});
