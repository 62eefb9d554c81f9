import type { ModelApi } from "@/lib/sdk";

export const API_LABELS: Record<ModelApi, string> = {
  "openai-chat": "OpenAI Chat Completions",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic Messages",
};
