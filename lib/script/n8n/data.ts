// What the `n8n` style sends to a script, from which the guest makes its names.
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";

/** The one top-level name that holds it. */
export const N8N_DATA = "__n8n";

/** Marks the errors that `n8n.value` lets through. Bundles share it by its name. */
export const REFUSAL = Symbol.for("runnel.refusal");

export type Item = {
  json: JsonObject;
  binary?: JsonObject;
  pairedItem?: Json;
  error?: Json;
  /** The port that it leaves by, unless that is the first. */
  port?: string;
  /** Which run of a script that ran several times gave it or gets it, unless that is the first. */
  run?: number;
  /** At a step that merges: the key and the port that it came from. */
  from?: string[];
};

/** Of a step that routes items. */
export type Routing = {
  outputs: string[];
  /** How many of the items each run of the script gets. Null when there is one run. */
  runs: number[] | null;
  /** The key and the port of each edge that leads to it. */
  sources: string[][];
  once: boolean;
  alwaysOutput: boolean;
};

export const ITEM_FIELDS = ["json", "binary", "pairedItem", "error", "index", "port", "run", "from"];

export const isItem = (value: Json): value is Item =>
  isJsonObject(value) && isJsonObject(value.json) && Object.keys(value).every((key) => ITEM_FIELDS.includes(key));

/** An item whose ancestry does not lead to exactly one item of a step. */
export const NO_ORIGIN = -1;

export type StepData = {
  /** Absent when the step has not run before this one. */
  items?: readonly Item[];
  /** For each of the script's own items, the place among `items` of the one that it comes from. */
  origins?: readonly number[];
  about?: {
    key: string;
    /** Of a step that routes items: its ports, and the one that leads to the script. */
    ports?: readonly string[];
    branch?: string;
    /** Where it ran several times: the run that each of the script's own runs follows. */
    runs?: number[];
  };
  /** Why the step cannot be read. */
  problem?: string;
};

/** A script is sent only the members that it can read. */
export interface N8nData {
  items?: Item[];
  /** Sent in place of `items`. */
  count?: number;
  routing?: Routing | null;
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
