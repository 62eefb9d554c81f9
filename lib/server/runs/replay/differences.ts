import { valueAt, type Json, type Path } from "@/lib/flow/json";
import { jsonChanges, type JsonChange } from "@/lib/flow/json-changes";
import { requestText } from "@/lib/recording/describe";
import type { Finding } from "@/lib/sdk/replay";
import { requestsOf, type Behaviour } from "./behaviour";

const isWrite = (request: Json) => ["POST", "PUT", "PATCH", "DELETE"].includes(String(valueAt(request, ["method"])));

/** Pairs each request with its equal, since those made at the same time come in any order, and the rest in turn. */
function* requestChanges(before: Json[], after: Json[], path: Path, inOrder: boolean): Generator<JsonChange> {
  const places = new Map<string, number[]>();
  for (const [at, request] of [...before.entries()].reverse()) {
    const text = requestText(request);
    if (!places.get(text)?.push(at)) places.set(text, [at]);
  }
  const added = after.filter((request) => places.get(requestText(request))?.pop() === undefined);
  const gone = [...places.values()].flat().sort((a, b) => a - b);
  if (gone.length + added.length === 0 && inOrder)
    return yield* jsonChanges(before.filter(isWrite), after.filter(isWrite), path);
  for (let at = 0; at < Math.max(gone.length, added.length); at++) {
    const place = gone[at] ?? before.length + at - gone.length;
    yield* jsonChanges(before[place], added[at], [...path, place]);
  }
}

const endingOf = ({ output, error }: Behaviour): Json =>
  error ? { error: { step: error.step, message: error.message } } : { output };

/** One part of what differs. The paths open with `settings`, `output`, `error`, `requests.KEY` or `steps.KEY`. */
export interface Difference {
  about: Finding["about"];
  step?: string;
  changes: Iterable<JsonChange>;
}

/**
 * `shared` holds the steps that both flows have. With `inOrder`, the order of a step's writes counts, which is fair
 * only between two replays: in a real run it may depend on which answer came first.
 */
export function differences(
  before: Behaviour,
  after: Behaviour,
  shared: ReadonlySet<string>,
  inOrder = false,
): Difference[] {
  const [sent, sentNow] = [requestsOf(before.recording), requestsOf(after.recording)];
  // That a run which now fails does not reach its later steps goes without saying.
  const isCutOff = (key: string) => after.error !== null && (key === after.error.step || !after.results.has(key));
  return [
    { about: "settings", changes: before.settings ? jsonChanges(before.settings, after.settings, ["settings"]) : [] },
    { about: "output", changes: jsonChanges(endingOf(before), endingOf(after)) },
    ...[...new Set([...sentNow.keys(), ...sent.keys()])]
      .filter((key) => sentNow.has(key) || !isCutOff(key))
      .map((step) => ({
        about: "request" as const,
        step,
        changes: requestChanges(sent.get(step) ?? [], sentNow.get(step) ?? [], ["requests", step], inOrder),
      })),
    ...[...new Set([...after.results.keys(), ...before.results.keys()])]
      .filter((key) => shared.has(key) && !isCutOff(key))
      .map((step) => ({
        about: "step" as const,
        step,
        changes: jsonChanges(before.results.get(step), after.results.get(step), ["steps", step]),
      })),
  ];
}
