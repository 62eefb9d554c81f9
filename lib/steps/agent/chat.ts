import { z } from "zod";
import { defineAction } from "@/lib/actions/define-action";

/** Gives the text of the model's reply. */
export const modelChat = defineAction<string>()({
  name: "model.chat",
  input: z.object({ connection: z.string(), model: z.string(), prompt: z.string(), json: z.boolean() }),
  touches: ({ connection }) => (connection ? [["connection", connection]] : []),
  changes: () => true,
  deed: ({ model }) => `asks the model ${model}`,
  counts: "fetchCount",
});
