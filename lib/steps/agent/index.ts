import { Sparkles } from "lucide";
import { z } from "zod";
import { targets } from "@/lib/actions/targets";
import { valueAt, type Json } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { messageOf, stepError } from "@/lib/flow/step-error";
import { fillText } from "@/lib/flow/template";
import { defineStep } from "../define-step";
import { field } from "../field";
import { assertSucceeded, readBody } from "../http/response";
import { requireText } from "../problems";

const TIMEOUT_MS = 300_000;
// OpenAI refuses JSON mode unless a message mentions JSON.
const ASK_FOR_JSON = { role: "system", content: "Answer with one JSON object and nothing else." };

/** Models often put a code fence around JSON even when told not to. */
function parseReply(reply: string): Json {
  try {
    return parseJson(reply.trim().replace(/^```\w*|```$/g, ""));
  } catch (error) {
    throw stepError(
      "http",
      `The model's reply is not JSON (${messageOf(error)}). It opens with: ${reply.slice(0, 200)}`,
    );
  }
}

export const agent = defineStep({
  kind: "agent",
  label: "Agent",
  description: "Ask a language model",
  icon: { shape: Sparkles, tone: "accent" },
  keywords: ["ai", "llm", "model", "openai", "prompt"],
  config: z.object({
    connection: field(z.string().default(""), {
      label: "Connection",
      control: "connection",
      help: "An OpenAI-compatible endpoint.",
    }),
    model: field(z.string().default(""), { label: "Model", control: "template" }),
    prompt: field(z.string().default(""), {
      label: "Prompt",
      control: "template-text",
      placeholder: "Summarise this order: {{last_output}}",
    }),
    json: field(z.boolean().default(false), {
      label: "Reply as JSON",
      control: "switch",
      help: "Asks for JSON, and parses the reply.",
    }),
  }),
  reach: ({ connection }) => targets("connection", connection),
  summary: ({ model, prompt }) => [model, prompt].filter(Boolean).join(" · ") || "No prompt yet",
  check: ({ connection, model, prompt }) => [
    ...requireText(connection, "connection", "Choose the connection to the model."),
    ...requireText(model, "model", "Name the model."),
    ...requireText(prompt, "prompt", "Write the prompt."),
  ],
  sends: (config, scope) => ({
    ...config,
    model: fillText(config.model, scope),
    prompt: fillText(config.prompt, scope),
  }),
  async run({ config, scope, host, signal, report }) {
    const question = { role: "user", content: fillText(config.prompt, scope) };
    const body = stringifyJson({
      model: fillText(config.model, scope),
      messages: config.json ? [ASK_FOR_JSON, question] : [question],
      ...(config.json && { response_format: { type: "json_object" } }),
    });
    const headers = { "content-type": "application/json" };
    report.stats.fetchCount++;
    const response = await host.http(
      {
        method: "POST",
        url: "chat/completions",
        connection: config.connection,
        headers,
        body,
        timeoutMs: TIMEOUT_MS,
        secrets: [],
      },
      signal,
    );
    assertSucceeded(response);
    const reply = valueAt(readBody(response, host.limits.jsonDepth), ["choices", 0, "message", "content"]);
    if (typeof reply !== "string")
      throw stepError("http", `The connection "${config.connection}" did not answer with a chat completion.`);
    return { output: config.json ? parseReply(reply) : reply };
  },
});
