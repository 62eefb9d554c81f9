// What the `n8n` style sends to a script, from which the guest makes its names.
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";

/** The one top-level name that holds it. */
export const N8N_DATA = "__n8n";

export type Item = { json: JsonObject; binary?: JsonObject; pairedItem?: Json; error?: Json };

export const ITEM_FIELDS = ["json", "binary", "pairedItem", "error", "index"];

export const isItem = (value: Json): value is Item =>
  isJsonObject(value) && isJsonObject(value.json) && Object.keys(value).every((key) => ITEM_FIELDS.includes(key));

/** An item whose ancestry does not lead to exactly one item of a step. */
export const NO_ORIGIN = -1;

export type StepData = {
  /** Absent when the step has not run before this one. */
  items?: readonly Item[];
  /** For each of the script's own items, the place among `items` of the one that it comes from. */
  origins?: readonly number[];
  /** Why the step cannot be read. */
  problem?: string;
};

/** A script is sent only the members that it can read. */
export interface N8nData {
  items?: Item[];
  count: number;
  steps?: Record<string, StepData>;
  /** The name under which `steps` has a step, by its key. */
  aliases?: Record<string, string>;
  stepKey: string;
  timeZone: string;
  $vars?: JsonObject;
  $env?: JsonObject;
  $execution?: JsonObject;
  $workflow?: JsonObject;
  $prevNode?: JsonObject;
  $runIndex?: number;
}

/** The members that become top-level names as they are. */
export const PLAIN_NAMES = ["$vars", "$env", "$execution", "$workflow", "$prevNode", "$runIndex"] as const;
