// Undo keeps whole flows. When someone else's work comes in, each of them must be made to hold it too.
import { allSteps, findStep } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Edge, Flow, Note, Step } from "@/lib/flow/schema";
import { patch } from "../edits/fields";
import { edgeId, noteId } from "../ids";
import type { Snapshot } from "../state";
import { identify, type Identities } from "./identities";

/** Makes the change that leads `from` one value `to` another on a third. Throws if that differs in the same part. */
type Carry = (from: unknown, to: unknown, onto: unknown) => unknown;

const same = (a: unknown, b: unknown) => jsonEqual(a as Json, b as Json);

const whole: Carry = (from, to, onto) => {
  if (same(from, to) || same(to, onto)) return onto;
  if (same(from, onto)) return to;
  throw new Error("Both changed it.");
};

const byField =
  (carries: () => Record<string, Carry>): Carry =>
  (from, to, onto) => {
    if (from === to || !from || !to || !onto) return whole(from, to, onto);
    const inner = new Map(Object.entries(carries()));
    const changes = Object.keys({ ...from, ...to }).map((name) => {
      const [one, other, target] = [from, to, onto].map((object) => Reflect.get(object as object, name) as unknown);
      return [name, (inner.get(name) ?? whole)(one, other, target)];
    });
    return patch(onto, Object.fromEntries(changes));
  };

const byItem =
  <Item>(idOf: (item: Item) => string, carry: Carry): Carry =>
  (from, to, onto) => {
    if (from === to) return onto;
    const index = (list: unknown) => new Map(((list ?? []) as Item[]).map((item) => [idOf(item), item]));
    const [was, is, target] = [index(from), index(to), index(onto)];
    const ids = [...target.keys()];
    // The order of steps decides which runs first, so one that comes back takes its old place.
    for (const [at, id] of [...is.keys()].entries()) if (!target.has(id)) ids.splice(at, 0, id);
    return ids.flatMap((id) => carry(was.get(id), is.get(id), target.get(id)) ?? []);
  };

const graphFields = (): Record<string, Carry> => ({
  steps: byItem<Step>(({ key }) => key, carryStep),
  edges: byItem<Edge>(edgeId, whole),
});
const carryLoop = byField(() => ({ config: byField(() => ({ body: byField(graphFields) })) }));
const carryOther = byField(() => ({ config: byField(() => ({})) }));
const carryStep: Carry = (from, to, onto) =>
  ((onto as Step | undefined)?.kind === "loop" ? carryLoop : carryOther)(from, to, onto);
const carryFlow = byField(() => ({ ...graphFields(), notes: byItem<Note>(noteId, whole) }));

/** Whether the change takes away a key that someone else's code or template has come to name. */
function strandsReader(from: Flow, carried: Flow, onto: Flow): boolean {
  const gone = allSteps(onto).flatMap(({ step: { key } }) => (findStep(carried, key) ? [] : key));
  if (gone.length === 0) return false;
  const wordsOf = (step?: Step) => new Set(stringifyJson(step?.config ?? {}).match(/\p{ID_Continue}+/gu));
  return allSteps(carried).some(({ step }) => {
    const [now, before] = [wordsOf(findStep(onto, step.key)?.step), wordsOf(findStep(from, step.key)?.step)];
    return gone.some((key) => now.has(key) && !before.has(key) && wordsOf(step).has(key));
  });
}

/** A step that the moment knew keeps that identity, with the edition that it has come to since. */
function identitiesAt(moment: Snapshot, flow: Flow, onto: Snapshot): Identities {
  const latest = new Map([...onto.identities.values()].map((identity) => [identity.id, identity]));
  const known = [...moment.identities].map(([key, identity]) => [key, latest.get(identity.id) ?? identity] as const);
  return identify(flow, new Map([...onto.identities, ...known]));
}

/**
 * The stack of undo or redo that led from `own`, made to lead from `theirs`. An edit to something that has since been
 * changed elsewhere is left out, as is one whose result `check` throws for.
 */
export function rebase(
  stack: readonly Snapshot[],
  own: Flow,
  theirs: Snapshot,
  check: (flow: Flow) => void,
): Snapshot[] {
  const rebased: Snapshot[] = [];
  let [from, onto] = [own, theirs];
  for (const moment of stack.toReversed()) {
    try {
      const flow = carryFlow(from, moment.flow, onto.flow) as Flow;
      if (!same(flow, onto.flow) && !strandsReader(from, flow, onto.flow)) {
        check(flow);
        onto = { ...moment, flow, identities: identitiesAt(moment, flow, onto) };
        rebased.unshift(onto);
      }
    } catch {
      // This edit can no longer be taken back. Earlier ones may still be.
    }
    from = moment.flow;
  }
  return rebased;
}
