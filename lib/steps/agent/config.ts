import { z } from "zod";
import { MODEL_APIS } from "@/lib/flow/model-apis";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import { field, optionsOf } from "../field";

export const agentConfig = z.object({
  connection: field(z.string().default(""), {
    label: "Connection",
    control: "connection",
    help: "The provider's address and key.",
  }),
  api: field(z.enum(MODEL_APIS).default("openai-chat"), {
    label: "API",
    control: "select",
    options: optionsOf({
      "openai-chat": "OpenAI Chat Completions",
      "openai-responses": "OpenAI Responses",
      anthropic: "Anthropic Messages",
    }),
  }),
  model: field(z.string().default(""), { label: "Model", control: "template" }),
  system: field(z.string().default(""), {
    label: "Instructions",
    control: "template-text",
    placeholder: "You answer questions about orders, in two sentences at most.",
  }),
  prompt: field(z.string().default(""), {
    label: "Prompt",
    control: "template-text",
    placeholder: "Summarise this order: {{last_output}}",
  }),
  tools: field(z.array(z.string()).default([]), {
    label: "Tools",
    control: "none",
    help: "All that the model may call: a tool's name, CONNECTION.OPERATION, or CONNECTION.* for every operation.",
  }),
  askBefore: field(z.array(z.string()).default([]), {
    label: "Ask before",
    control: "none",
    help: "Each call of these tools first waits under Approvals.",
  }),
  json: field(z.boolean().default(false), {
    label: "Reply as JSON",
    control: "switch",
    help: "Asks for JSON, and parses the reply.",
  }),
  schema: field(jsonObjectSchema.optional(), {
    label: "Schema",
    control: "none",
    help: "A JSON Schema that the reply is checked against. Later steps complete its fields.",
  }),
  session: field(z.string().default(""), {
    label: "Session",
    control: "template",
    help: "Runs with the same value share this step's history. Left empty, it remembers nothing.",
    placeholder: "{{input.session}}",
  }),
  files: field(jsonSchema.optional(), {
    label: "Files",
    control: "template",
    help: "An image, a PDF or a text file, or a list of them.",
    placeholder: "{{input.invoice}}",
    advanced: true,
  }),
  temperature: field(z.number().min(0).max(2).optional(), { label: "Temperature", control: "number", advanced: true }),
  maxTokens: field(z.int().positive().optional(), {
    label: "Most tokens",
    control: "number",
    help: "For each reply. One that is cut off fails the step.",
    advanced: true,
  }),
  maxTurns: field(z.int().min(1).max(100).default(10), {
    label: "Most turns",
    control: "number",
    help: "The step fails if the model needs more replies than this.",
    advanced: true,
  }),
});
export type AgentConfig = z.infer<typeof agentConfig>;
