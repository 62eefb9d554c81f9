/** The model APIs that the Agent step speaks, and that the gateway passes on. */
export const MODEL_APIS = ["openai-chat", "openai-responses", "anthropic"] as const;
export type ModelApi = (typeof MODEL_APIS)[number];
