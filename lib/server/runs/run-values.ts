import type { RunJournal } from "@/lib/engine/options";
import type { Json } from "@/lib/flow/json";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import type { Database } from "../db";
import { checkedText } from "../db/flow-values";
import type { Values } from "../outside/performer";

/** No step has this place, so its notes last as long as the run. */
const COPY = "$store";
const MAX_COPIED_BYTES = 16 * MEGABYTE;

export function liveValues(db: Database, flowId: string): Values {
  let hasChanged = false;
  return {
    get: (key) => db.values.get(flowId, key),
    change(...change) {
      hasChanged = true;
      return db.values.change(flowId, ...change);
    },
    flush: async () => (hasChanged ? db.values.flush() : undefined),
  };
}

/** Reads the live values, if there are any, and keeps its changes in the run. The journal carries them over a wait. */
export function copiedValues(readLive?: Values["get"], journal?: RunJournal): Values {
  const changed = new Map<string, { value: Json; bytes: number }>();
  let total = 0;

  function keep(key: string, value: Json): void {
    const bytes = key.length + checkedText(key, value).length;
    const grown = total + bytes - (changed.get(key)?.bytes ?? 0);
    if (grown > MAX_COPIED_BYTES)
      throw stepError(
        "size",
        `A test run can write at most ${formatBytes(MAX_COPIED_BYTES)} to its copy of the store.`,
      );
    total = grown;
    changed.set(key, { value, bytes });
  }

  const idOf = (key: string) => `${COPY}#${encodeURIComponent(key)}`;

  async function withValue<Result>(key: string, use: (value: Json) => Result): Promise<Result> {
    const noted = changed.has(key) ? undefined : journal?.recall(idOf(key));
    if (noted !== undefined) keep(key, noted);
    const live = changed.has(key) ? null : ((await readLive?.(key)) ?? null);
    // Another call may have changed it meanwhile.
    const own = changed.get(key);
    return use(own ? own.value : live);
  }

  return {
    get: (key) => withValue(key, (value) => value),
    change: (key, decide, receiptFor) =>
      withValue(key, (old) => {
        const { value, answer } = decide(old);
        if (value !== undefined) {
          keep(key, value);
          // It is written together with the call's own note.
          void journal?.note(COPY, idOf(key), value);
        }
        receiptFor?.(answer);
        return answer;
      }),
    flush: async () => {},
  };
}
