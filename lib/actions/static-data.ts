// `$getWorkflowStaticData`. The run holds its changes until it succeeds, so neither call changes anything outside it.
import { z } from "zod";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { storeKeySchema } from "@/lib/flow/store-key";
import { defineAction } from "./define-action";

const keyed = z.object({ key: storeKeySchema });
const withinRun = { touches: () => [], changes: () => false };

export const readStaticData = defineAction()({
  ...withinRun,
  name: "staticData.get",
  input: keyed,
  deed: () => "reads the flow's static data",
  counts: "dbQueryCount",
});

export const changeStaticData = defineAction<null>()({
  ...withinRun,
  name: "staticData.change",
  input: keyed.extend({ from: jsonObjectSchema, to: jsonObjectSchema }),
  deed: () => "changes the flow's static data",
  assumed: null,
});
