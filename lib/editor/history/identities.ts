import { allSteps, bodyOf, findStep } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";

/** What tells a step apart while the page is open. Its key cannot: keys change, and are used again. */
export interface Identity {
  id: number;
  /** Names the undo stacks of its text editors. They start again when a rename or someone else rewrites its settings. */
  edition: number;
  /** It was added in this tab, so nothing that is kept under its key can be its own. */
  isAddedHere?: boolean;
}

export type Identities = ReadonlyMap<string, Identity>;

export interface KeyChange {
  from: string;
  to: string;
}

let lastNumber = 0;

/** The identities of the steps of `flow`, which are those `known` under the same keys. */
export function identify(flow: Flow, known: Identities = new Map(), isAddedHere = false): Identities {
  const keys = allSteps(flow).map(({ step }) => step.key);
  if (keys.length === known.size && keys.every((key) => known.has(key))) return known;
  return new Map(keys.map((key) => [key, known.get(key) ?? { id: ++lastNumber, edition: lastNumber, isAddedHere }]));
}

/** The steps inside a loop count for themselves. */
const settingsOf = (step: Step) => [bodyOf(step) ? { ...step.config, body: null } : step.config, step.onError] as Json;

/** The identities after a change that was not typed into the steps' editors. */
export function afterRewrite(known: Identities, before: Flow, after: Flow, renames: KeyChange[]): Identities {
  const kept = allSteps(after).flatMap(({ step }) => {
    const key = renames.find(({ to }) => to === step.key)?.from ?? step.key;
    const [identity, old] = [known.get(key), findStep(before, key)?.step];
    if (!identity || old?.kind !== step.kind) return [];
    const isSame = jsonEqual(settingsOf(old), settingsOf(step));
    return [[step.key, isSame ? identity : { ...identity, edition: ++lastNumber }] as const];
  });
  return identify(after, new Map(kept));
}

/** The file does not record a rename. It shows as a step that went, and one with its place and settings that came. */
export function guessRenames(before: Flow, after: Flow): KeyChange[] {
  const onlyIn = (flow: Flow, other: Flow) =>
    allSteps(flow).flatMap(({ step }) => (findStep(other, step.key) ? [] : step));
  const likeness = (step: Step) => [step.kind, step.position, settingsOf(step)] as Json;
  const came = onlyIn(after, before);
  return onlyIn(before, after).flatMap((gone) => {
    const at = came.findIndex((step) => jsonEqual(likeness(step), likeness(gone)));
    return at < 0 ? [] : came.splice(at, 1).map(({ key }) => ({ from: gone.key, to: key }));
  });
}

/**
 * Keeps what is held by step key with its step. `take` removes and returns what a key holds, and `put` gives that to a
 * key. What a deleted step had is set aside, for an undo to bring back.
 */
export function createKeyFollower<Held>() {
  const aside = new Map<number, Held>();
  return (
    before: Identities,
    after: Identities,
    { take, put }: { take(key: string): Held | undefined; put(key: string, held: Held): void },
  ): void => {
    const changed = (one: Identities, other: Identities) =>
      [...one].filter(([key, { id }]) => other.get(key)?.id !== id);
    for (const [key, { id }] of changed(before, after)) {
      const held = take(key);
      if (held !== undefined) aside.set(id, held);
    }
    for (const [key, { id, isAddedHere }] of changed(after, before)) {
      const held = aside.get(id);
      aside.delete(id);
      if (isAddedHere) take(key);
      if (held !== undefined) put(key, held);
    }
  };
}

/** A follower for a map by step key, which gives back the map as it is afterwards. */
export function createMapFollower<Value>() {
  const follow = createKeyFollower<Value>();
  return (map: ReadonlyMap<string, Value>, before: Identities, after: Identities): ReadonlyMap<string, Value> => {
    if (before === after) return map;
    const next = new Map(map);
    function take(key: string) {
      const value = next.get(key);
      next.delete(key);
      return value;
    }
    follow(before, after, { take, put: (key, value) => next.set(key, value) });
    return next;
  };
}
