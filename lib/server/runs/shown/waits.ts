import type { JsonObject } from "@/lib/flow/json";
import type { RunWait } from "@/lib/sdk";
import type { ShownWait } from "../../db/wait-store";
import { RETRY_PLACE } from "../waits/stored-waits";
import type { Filter } from "./filters";

const toTime = (ms: number) => new Date(ms).toISOString();

/** `filter` is needed only for an approval. */
export function showWait({ place, kind, sinceMs, dueAtMs, childRunId, question }: ShownWait, filter?: Filter): RunWait {
  const [step = "", ...passes] = place.replace(RETRY_PLACE, "").split(".");
  const asked = question && { title: question.title, message: question.message, fields: question.fields };
  return {
    step,
    passes: passes.map(Number),
    kind,
    since: toTime(sinceMs),
    until: dueAtMs === null ? null : toTime(dueAtMs),
    ...(childRunId && { childRunId }),
    ...(asked && filter && !filter.withheld && { question: filter.fields(asked as JsonObject) as typeof asked }),
  };
}
