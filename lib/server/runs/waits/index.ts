import type { RunWaits } from "@/lib/engine/options";
import type { Waiting } from "../../outside/performer";
import type { Settings } from "../../base/settings";
import { linkOf } from "./link-secrets";
import { placeOf, StoredWaits } from "./stored-waits";
import { createSubFlows, type CallingParts } from "./sub-flows";

type Parts = Omit<CallingParts, "cancelChild"> & { settings: Settings; firstRunId(): string };

/** All that a run which may be suspended is given, for the engine and for the performers. */
export function createWaits(given: Parts) {
  const { db, stored, settings, family, run, firstRunId, isUnattended } = given;
  async function cancelChild(id: string): Promise<void> {
    if (!(await stored(() => db.pending.markCancelled(id)))) return;
    // With the mark it ends in any case, if not before this process does.
    await family.cancel(run.projectId, id).catch(() => {});
  }
  const parts = { ...given, cancelChild };
  const rows = new StoredWaits(parts);
  const forSteps: RunWaits & Waiting = {
    isUnattended,
    // A retry does not send a link again, so the first run's stay good.
    linkTo: (place) => linkOf(settings, firstRunId(), place),
    pause: (...wait) => rows.pause(...wait),
    answer: (...wait) => rows.answer(...wait),
    callFlow: createSubFlows(parts, rows),
    hasNews: () => rows.hasNews(),
    isOpen: (place) => rows.get(placeOf({ place }))?.state === "open",
    abandon: (entry) => rows.close(({ turn }) => turn?.startsWith(`${entry}.`) === true).catch(() => {}),
  };
  return { forSteps, rows };
}
