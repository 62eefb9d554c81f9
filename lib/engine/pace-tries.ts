import type { Json } from "@/lib/flow/json";
import { Suspended, SUSPEND_FROM_MS, type Waiter } from "@/lib/flow/waiting";
import type { Headway, StepReport } from "@/lib/steps/define-step";
import type { Pacing, Progress } from "./attempts";
import type { RunOptions } from "./options";
import { sleep } from "./sleep";
import { waitingIn } from "./suspending";

/** What the id of such a note ends with. A run that continues a failed one begins its tries anew, and leaves these out. */
export const TRIES_NOTE = "#tries";

type Noted = Progress & { tries: number; report: StepReport; kept?: Json };

type PacedTries = Pacing & { tries: number; headway: Headway };

/**
 * Paces a step's tries. Where the step may be suspended between them or in one, the journal is told how far it is, so
 * that it starts again at that try.
 */
export function paceTries(
  { flow, host, journal, waits }: RunOptions,
  entry: string,
  report: StepReport,
  waiterOf: (tryIndex: number) => Waiter,
): PacedTries {
  const id = entry + TRIES_NOTE;
  const earlier = waits && (journal?.recall(id) as Noted | undefined);
  if (earlier) Object.assign(report, structuredClone(earlier.report));
  // A step's own retries perform their calls anew.
  if (earlier?.isResting) journal?.discard(entry);
  let isNoted = earlier !== undefined;
  let advanced = false;
  const headway = {
    kept: earlier?.kept,
    keep(done: Json) {
      headway.kept = done;
      advanced = true;
    },
  };

  async function note(progress: Progress): Promise<void> {
    if (!isNoted && !(waits && waitingIn(flow).hasWaitingSteps)) return;
    const noted: Noted = { ...progress, tries: pacing.tries, ...structuredClone({ report, kept: headway.kept }) };
    await journal?.note(entry, id, noted as unknown as Json);
  }

  const pacing: PacedTries = {
    earlier,
    headway,
    hasAdvanced() {
      const had = advanced;
      advanced = false;
      return had;
    },
    tries: earlier?.tries ?? 0,
    beforeTry: note,
    async backOff(progress: Progress, delayMs: number) {
      if (host.skipsWaits) return;
      if (!waits?.isUnattended() || delayMs < SUSPEND_FROM_MS) return sleep(delayMs, waiterOf(pacing.tries).signal);
      isNoted = true;
      await note({ ...progress, isResting: true });
      // A step that is stopped meanwhile ends as its last try did.
      await waits.pause(waiterOf(pacing.tries), "retry", delayMs).catch((thrown: unknown) => {
        if (thrown instanceof Suspended) throw thrown;
      });
    },
  };
  return pacing;
}
