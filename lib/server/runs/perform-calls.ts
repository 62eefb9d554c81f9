import { createHash } from "node:crypto";
import type { Caller, CallRequest } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import type { RunJournal } from "@/lib/engine/options";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { cached, lazy } from "@/lib/flow/lazy";
import { placeId } from "@/lib/flow/record";
import type { Host } from "@/lib/host";
import { bytesIn, restoreAnswer, storeAnswer } from "@/lib/recording/bytes";
import { PERFORMERS } from "../outside";
import type { CallNotes, NamedNote, World } from "../outside/performer";
import { wholeNoteRow } from "./journal-format";

function digestOfCall({ action, input }: CallRequest): string {
  const bytes = bytesIn(input as Payload);
  const isLeftOut = (name: string) => name === "timeoutMs" || (name === "body" && bytes);
  const fields = Object.entries(input ?? {}).filter(([name, value]) => value !== undefined && !isLeftOut(name));
  const text = stringifyJson([action.name, fields as Json]);
  return createHash("sha256")
    .update(text)
    .update(bytes ?? "")
    .digest("hex")
    .slice(0, 20);
}

interface Attempt {
  /** For each input, how often it has been numbered, and the numbers of its calls that failed. */
  counts: Map<string, { next: number; free: number[] }>;
  /** The write of the last call that was journalled. */
  saved?: Promise<unknown>;
}

const attemptOf = cached((_caller: Caller): Attempt => ({ counts: new Map() }));

/** Tells equal calls of one attempt apart. One that fails gives its number back, since the next is then a repeat of it. */
function takeNumber({ counts }: Attempt, hash: string) {
  const count = counts.get(hash) ?? { next: 0, free: [] };
  counts.set(hash, count);
  const number = count.free.shift() ?? count.next++;
  return { name: `${hash}.${number}`, giveBack: () => void count.free.push(number) };
}

/** The server's `Host.call`. Keys begin with `keyPrefix`, which names the first run, or the call of a tool. */
export const performCalls =
  (world: World, runId: string, keyPrefix: string, journal?: RunJournal): Host["call"] =>
  async (caller, request) => {
    const { action, input, signal } = request;
    const found = PERFORMERS.find((performer) => performer.action === action);
    if (!found) throw new Error(`This server cannot perform "${action.name}".`);
    const attempt = attemptOf(caller);
    const numbered = lazy(() => takeNumber(attempt, digestOfCall(request)));
    const key = () =>
      `${keyPrefix}.${encodeURIComponent(placeId(caller.place.key, caller.place.passes))}.${numbered().name}`;
    const idOf = (name: string) => `${caller.entry}#${name}`;
    let others: NamedNote[] = [];
    const notes: CallNotes = {
      name: () => numbered().name,
      recall: (name) => journal?.recall(idOf(name)),
      receipt(answer, given) {
        others = given;
        const all: NamedNote[] = [...given, [numbered().name, answer]];
        const rowOf = ([name, value]: NamedNote) => wholeNoteRow(idOf(name), caller.entry, value);
        return journal && { runId, entries: all.map(rowOf) };
      },
    };
    const perform = () => found.perform(request.withSecrets as never, { world, caller, signal, key, notes });
    if (!action.changes(input)) return perform();

    const { name, giveBack } = numbered();
    const id = idOf(name);
    const earlier = journal?.recall(id);
    if (earlier !== undefined) return restoreAnswer(action, earlier);
    try {
      if (attempt.saved) await attempt.saved;
      signal.throwIfAborted();
      const answer = await perform();
      if (action.failed?.(answer)) return (giveBack(), answer);
      caller.noteReadings?.();
      for (const [other, value] of others) void journal?.note(caller.entry, idOf(other), value);
      const saved = journal?.note(caller.entry, id, storeAnswer(answer));
      // A step mostly ends on its answer, and then its record is all that needs writing. If not, its next call waits.
      if (caller.script) await saved;
      else attempt.saved = saved;
      return answer;
    } catch (error) {
      giveBack();
      throw error;
    }
  };
