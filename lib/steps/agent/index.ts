import { Sparkles } from "lucide";
import { z } from "zod";
import { targets } from "@/lib/actions/targets";
import type { Json } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import type { Scope } from "@/lib/flow/scope";
import { messageOf, stepError } from "@/lib/flow/step-error";
import { fillText } from "@/lib/flow/template";
import { defineStep } from "../define-step";
import { field } from "../field";
import { requireText } from "../problems";
import { modelChat } from "./chat";

const chatOf = <Config extends { model: string; prompt: string }>(config: Config, scope: Scope) => ({
  ...config,
  model: fillText(config.model, scope),
  prompt: fillText(config.prompt, scope),
});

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
  group: "Connect",
  keywords: ["ai", "llm", "model", "openai", "prompt", "chat", "gpt", "summarise", "summarize", "classify"],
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
  sends: chatOf,
  async run({ config, scope, call }) {
    const reply = await call(modelChat, chatOf(config, scope));
    return { output: config.json ? parseReply(reply) : reply };
  },
});
