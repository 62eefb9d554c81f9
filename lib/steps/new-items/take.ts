import { z } from "zod";
import { defineAction } from "@/lib/actions/define-action";

/** Gives those of the keys that are new, and makes them this run's. */
export const takeNewItems = defineAction<string[]>()({
  name: "items.take",
  input: z.object({
    keys: z.array(z.string()),
    first: z.enum(["all", "none"]),
    /** The flow's steps of this kind, by which a renamed one finds what it had seen. */
    steps: z.array(z.string()),
  }),
  touches: () => [],
  // A step that starts again is given the same keys by the database, or fewer if another run has had some since.
  changes: () => false,
  deed: () => "asks which of its items the flow has seen",
  counts: "dbQueryCount",
  unrecorded: ["steps"],
});
