import type { Caller } from "@/lib/actions/call";
import type { Action } from "@/lib/actions/define-action";
import { store } from "@/lib/actions/store";
import { jsonEqual, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import type { Decide } from "../db/flow-values";
import { atOnce, performer } from "./performer";
import { Reads } from "./reads";

/** One script's calls take effect in the order in which it made them. */
const lineOf = atOnce(1);
const readsOf = cached((_caller: Caller) => new Reads());

const change = <Input extends { key: string }>(action: Action<Input, Json>, decide: (input: Input) => Decide) =>
  performer(action, (input, { world, caller, signal, notes }) =>
    lineOf(caller)(async () => {
      signal.throwIfAborted();
      const reads = readsOf(caller);
      const answer = await world
        .values()
        .change(input.key, decide(input), (answer) => notes.receipt(answer, reads.of(input.key)));
      reads.forget(input.key);
      return answer;
    }),
  );

const isWhole = (number: number | bigint) => typeof number === "bigint" || Number.isSafeInteger(number);

function add(key: string, old: Json, by: number | bigint): number | bigint {
  const start = old ?? 0;
  if (typeof start !== "number" && typeof start !== "bigint")
    throw new Error(`store.increment needs a number in "${key}", which holds ${stringifyJson(old).slice(0, 50)}.`);
  if (isWhole(start) && isWhole(by)) {
    const exact = BigInt(start) + BigInt(by);
    return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
  }
  const sum = Number(start) + Number(by);
  if (Number.isFinite(sum)) return sum;
  throw new Error(`store.increment would take "${key}" past the largest number.`);
}

export const storePerformers = [
  performer(store.get, ({ key }, { world, caller, notes }) => {
    const name = notes.name();
    const earlier = notes.recall(name);
    if (earlier !== undefined) return earlier;
    return lineOf(caller)(async () => {
      const value = await world.values().get(key);
      readsOf(caller).add(key, name, value);
      return value;
    });
  }),
  change(store.set, ({ value }) => () => ({ value, answer: null })),
  change(store.delete, () => () => ({ value: null, answer: null })),
  change(store.increment, ({ key, by }) => (old) => {
    const value = add(key, old, by);
    return { value, answer: value };
  }),
  change(
    store.swap,
    ({ expected, value }) =>
      (old) =>
        jsonEqual(old, expected) ? { value, answer: true } : { answer: false },
  ),
];
