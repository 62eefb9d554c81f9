import { z } from "zod";
import { defineAction } from "@/lib/actions/define-action";
import type { Json } from "@/lib/flow/json";
import { jsonSchema } from "@/lib/flow/schema";

/** With neither `output` nor `failure`, the run was only started. */
export type Called = { id: string; output?: Json; failure?: string };

export const flowCall = defineAction<Called>()({
  name: "flow.call",
  input: z.object({ flowId: z.string(), input: jsonSchema, wait: z.boolean() }),
  touches: ({ flowId }) => [["flow", flowId]],
  changes: () => true,
  deed: () => "runs another flow",
  failed: ({ failure }) => failure !== undefined,
});
export type FlowCall = z.infer<typeof flowCall.input>;
