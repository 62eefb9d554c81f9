import { z } from "zod";
import { jsonSchema } from "@/lib/flow/schema";
import { defineAction } from "./define-action";

export const toolCall = defineAction()({
  name: "tool.call",
  input: z.object({ name: z.string(), input: jsonSchema.default({}) }),
  touches: ({ name }) => [["tool", name]],
  changes: () => true,
  deed: ({ name }) => `calls the tool "${name}"`,
});
