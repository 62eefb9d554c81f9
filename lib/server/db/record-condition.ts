import type { Json } from "@/lib/flow/json";
import { factOf } from "./record-facts";

export type Comparison = ">" | ">=" | "<" | "<=";

/** A demand on one field's fact. */
export type Condition =
  /** Any time on one of the `days`, which are among the facts too, counts as listed. */
  | { field: string; test: "in" | "not in"; facts: string[]; days?: string[] }
  /** For the `exceptions`, the answer is the opposite of what the order of facts gives. */
  | { field: string; test: Comparison; fact: string; exceptions?: string[] }
  /** Anything but a time as `toISOString` writes it, which is the one form that sorts as time does. */
  | { field: string; test: "not UTC" };

export const equalTo = (field: string, ...values: Json[]): Condition => ({
  field,
  test: "in",
  facts: values.map(factOf),
});

/** Facts from `low` up to, and without, `high`. */
export const between = (field: string, low: string, high: string): Condition[] => [
  { field, test: ">=", fact: low },
  { field, test: "<", fact: high },
];

/** `letter` is the first of the type's facts. */
export const ofType = (field: string, letter: string): Condition[] =>
  between(field, letter, String.fromCharCode(letter.charCodeAt(0) + 1));
