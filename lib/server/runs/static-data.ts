// A run's changes to `$getWorkflowStaticData`. They reach the store only when the run succeeds, so a cursor never moves
// past items that nothing handled. Until then the journal carries them over a wait, a crash and a retry.
import type { RunJournal } from "@/lib/engine/options";
import { isJsonObject, jsonEqual, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import type { RunResult } from "@/lib/flow/record";
import { failure, stepError } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { checkedText } from "../db/flow-values";
import type { StaticData, Values } from "../outside/performer";

/** No step has this place, so its note lasts as long as the run. */
const PLACE = "$staticData";
export const STATIC_DATA_NOTE = `${PLACE}#changes`;

type Change = {
  /** What the store held when the run first changed it. */
  stored: JsonObject;
  value: JsonObject;
  /** The journal's place for the step that changed it last, and what that step found. */
  by: string;
  found: JsonObject;
};

const asObject = (value: Json): JsonObject => (isJsonObject(value) ? value : {});
const agree = (a: JsonObject, b: JsonObject, field: string) => jsonEqual(valueAt(a, [field]), valueAt(b, [field]));

/** Lays what differs between `from` and `to` over `now`. A field that has become something else meanwhile is a clash. */
function merge(from: JsonObject, to: JsonObject, now: JsonObject): { value: JsonObject; clash?: string } {
  const changed = new Set(Object.keys({ ...from, ...to }).filter((field) => !agree(from, to, field)));
  const clashes = new Set([...changed].filter((field) => !agree(from, now, field)));
  const isTaken = (field: string) => changed.has(field) && !clashes.has(field);
  const kept = Object.entries(now).filter(([field]) => !isTaken(field));
  const value = Object.fromEntries([...kept, ...Object.entries(to).filter(([field]) => isTaken(field))]);
  return { value, clash: [...clashes][0] };
}

export function createStaticData(values: () => Values, journal?: RunJournal) {
  const changes = new Map(Object.entries((journal?.recall(STATIC_DATA_NOTE) ?? {}) as Record<string, Change>));

  function keep(key: string, change: Change): void {
    changes.set(key, change);
    // It is written with the step's record, or before it.
    void journal?.note(PLACE, STATIC_DATA_NOTE, Object.fromEntries(changes));
  }

  const forSteps: StaticData = {
    async get(key, by) {
      const change = changes.get(key);
      if (!change) return asObject(await values().get(key));
      if (change.by !== by) return change.value;
      // A step that starts again must not find its own change.
      keep(key, { ...change, value: change.found });
      return change.found;
    },
    async change(key, from, to, by = "") {
      const { stored, value: found } = changes.get(key) ?? { stored: from, value: from };
      const { value, clash } = merge(from, to, found);
      if (clash !== undefined)
        throw stepError("exception", `Another step changed "${clash}" in the static data while this script ran.`);
      checkedText(key, value);
      keep(key, { stored, value, by, found });
    },
  };

  /** A field that another run has saved since this one read it is left alone: this run's value may be the older. */
  async function save(result: RunResult): Promise<RunResult> {
    if (result.status !== "succeeded") return result;
    for (const [key, { stored, value, by }] of changes) {
      // The step itself, or the outermost loop around it.
      const [step = ""] = by.split(".");
      try {
        const clash = await values().change(key, (old) => {
          // After a crash just here, the run ends a second time.
          if (jsonEqual(old, value)) return { answer: null };
          const merged = merge(stored, value, asObject(old));
          return { value: merged.value, answer: merged.clash ?? null };
        });
        if (clash !== null)
          result.steps[step]?.warnings.push(
            `Another run saved "${clash}" in the static data first, so its value stays.`,
          );
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        const message = `The static data cannot be saved. ${error.message}`;
        return { ...result, status: "failed", output: null, error: { ...failure("size", message), step } };
      }
    }
    return result;
  }

  /** A tool's steps have no place in the run's journal. */
  const forTools: StaticData = {
    get: (key) => forSteps.get(key),
    change: (key, from, to) => forSteps.change(key, from, to),
  };
  return { forSteps, forTools, save };
}
