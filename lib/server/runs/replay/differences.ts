import { formatPath, type Json, type Path } from "@/lib/flow/json";
import { jsonChanges, type JsonChange } from "@/lib/flow/json-changes";
import { requestText } from "@/lib/recording/describe";
import { requestsOf, type Behaviour } from "./behaviour";

/** Pairs each request with its equal, since those made at the same time come in any order, and the rest in turn. */
function* requestChanges(before: Json[], after: Json[], path: Path): Generator<JsonChange> {
  const places = new Map<string, number[]>();
  for (const [at, request] of [...before.entries()].reverse()) {
    const text = requestText(request);
    if (!places.get(text)?.push(at)) places.set(text, [at]);
  }
  const added = after.filter((request) => places.get(requestText(request))?.pop() === undefined);
  const gone = [...places.values()].flat().sort((a, b) => a - b);
  for (let at = 0; at < Math.max(gone.length, added.length); at++) {
    const place = gone[at] ?? before.length + at - gone.length;
    yield* jsonChanges(before[place], added[at], [...path, place]);
  }
}

const endingOf = ({ output, error }: Behaviour): Json =>
  error ? { error: { step: error.step, message: error.message } } : { output };

/** One part of what differs. The paths open with `output`, `error`, `requests.KEY` or `steps.KEY`. */
export interface Difference {
  about: "output" | "request" | "step";
  step?: string;
  changes: Iterable<JsonChange>;
}

/** `shared` holds the steps that both flows have. */
export function differences(before: Behaviour, after: Behaviour, shared: ReadonlySet<string>): Difference[] {
  const [sent, sentNow] = [requestsOf(before.recording), requestsOf(after.recording)];
  // That a run which now fails does not reach its later steps goes without saying.
  const isCutOff = (key: string) => after.error !== null && (key === after.error.step || !after.results.has(key));
  return [
    { about: "output", changes: jsonChanges(endingOf(before), endingOf(after)) },
    ...[...new Set([...sentNow.keys(), ...sent.keys()])]
      .filter((key) => sentNow.has(key) || !isCutOff(key))
      .map((step) => ({
        about: "request" as const,
        step,
        changes: requestChanges(sent.get(step) ?? [], sentNow.get(step) ?? [], ["requests", step]),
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

const partsOf = (path: Path): string[] => path.map((key, at) => formatPath(at ? ["_", key] : [key]).slice(at ? 1 : 0));

/** The path with `[*]` for each index. */
const patternOf = (path: Path): string[] =>
  partsOf(path).map((part, at) => (typeof path[at] === "number" ? "[*]" : part));

/** A path is ignored with all that is under it. It gives either every index or none. */
export function isIgnored(path: Path, ignored: ReadonlySet<string>): boolean {
  if (ignored.size === 0) return false;
  return [partsOf(path), patternOf(path)].some((parts) => {
    let prefix = "";
    return parts.some((part) => ignored.has((prefix += part)));
  });
}

/** The values that differ between two runs of one flow on one input: times, random ids and the like. */
export function unsteadyPaths(found: Difference[]): string[] {
  const paths = new Map<string, string>();
  for (const { changes } of found) {
    for (const { path, before, after } of changes) {
      // What comes or goes is a different course of the run, and hiding that could hide anything.
      if (before === undefined || after === undefined || path[0] === "error") continue;
      const pattern = patternOf(path).join("");
      // The items of a tuple are not alike, so one that varies does not stand for the others.
      paths.set(pattern, paths.has(pattern) || typeof path.at(-1) === "string" ? pattern : formatPath(path));
    }
  }
  return [...paths.values()];
}
