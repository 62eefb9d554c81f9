"use client";

import { ChevronRight, RefreshCw } from "lucide-react";
import { memo, useCallback, useState } from "react";
import { ForEditors } from "@/components/account/use-role";
import { useEditor } from "@/components/editor/editor-context";
import { usePanels } from "@/components/editor/panels";
import { Button, cn, IconButton, plural, toastError, useStored } from "@/components/ui";
import type { StripState } from "@/lib/editor/real-inputs/strip";
import { groupFailures, headlineOf, runsThatNowPass } from "@/lib/editor/real-inputs/summary";
import type { RealInputs } from "@/lib/sdk/real-inputs";
import { useTesting, useTestingState } from "../use-testing";
import { Cells } from "./cells";
import { useStrip, useStripState } from "./use-strip";

const NO_JUDGEMENTS: StripState["judgements"] = [];

const isUntried = ({ status, judgedCount }: StripState) =>
  !["judged", "judging", "waiting"].includes(status) && judgedCount === 0;

function describe({ status, judgements, judgedCount }: StripState, { inputs }: RealInputs): string {
  if (status === "judged") return headlineOf(inputs, judgements);
  if (status === "judging") return `Trying your code: ${judgedCount} of ${inputs.length}`;
  if (status === "waiting") return "Trying your code…";
  return judgedCount > 0 ? "Stopped, as the code keeps running out of time." : "Not tried until the preview runs.";
}

const leftOutText = ({ tooLarge, withheld }: RealInputs["leftOut"]) =>
  [
    tooLarge > 0 && `${tooLarge} too large for the browser`,
    withheld > 0 && `${plural(withheld, "run")} hidden from you`,
  ]
    .filter(Boolean)
    .join(", ");

/** The step's latest real inputs, each judged on the code as it is now. */
export const Strip = memo(function Strip() {
  const { reload } = useStrip();
  const state = useStripState((whole) => whole);
  const { loadRun } = useTesting();
  const recording = useTestingState((testing) => testing.recording);
  const [isOpen, setOpen] = useStored("real-inputs.open", true);
  const [marked, setMarked] = useState<number[]>();
  const { real, status } = state;
  // While an edit is being judged the last verdicts stay, but not beside code that will get none.
  const judgements = isUntried(state) ? NO_JUDGEMENTS : state.judgements;
  const loops = useEditor()
    .store.getState()
    .placed.get(real?.key ?? "")?.loops;
  const choose = useCallback(
    (at: number) => {
      const input = real?.inputs[at];
      if (input) loadRun(input.runId, input.passes).catch((error) => toastError("Could not open the run", error));
    },
    [real, loadRun],
  );
  const leftOut = real && leftOutText(real.leftOut);
  if (!real || (real.inputs.length === 0 && !leftOut)) return null;

  const { inputs } = real;
  const chosen = inputs.findIndex(
    ({ runId, passes }) =>
      runId === recording?.id && passes.every((index, at) => recording.passes.get(loops?.[at]?.key ?? "") === index),
  );
  // The button stays while an edit is judged, so that the code does not jump at each key.
  const passing = runsThatNowPass(inputs, judgements);

  return (
    <section
      aria-label="Real inputs"
      className="relative shrink-0 border-t bg-sunken not-last:border-b px-3 py-1 text-xs"
    >
      <div className="flex flex-wrap items-start gap-x-2 pr-5">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="-ml-1 flex h-6 shrink-0 items-center gap-1 rounded-sm font-medium"
        >
          <ChevronRight className={cn("size-3.5 text-faint", isOpen && "rotate-90")} />
          {plural(inputs.length, "real input")}
        </button>
        <p aria-live="polite" aria-busy={status !== "judged"} className="min-w-0 flex-1 basis-48 py-1 text-muted">
          {inputs.length > 0 && describe(state, real)}
          {leftOut && <span className="text-faint"> Left out: {leftOut}.</span>}
        </p>
        {passing.length > 0 && (
          <ForEditors>
            <Button
              size="sm"
              disabled={status !== "judged"}
              onClick={() => usePanels.setState(({ carryOn }) => ({ carryOn: carryOn ?? passing }))}
            >
              Publish and carry on {plural(passing.length, "run")}
            </Button>
          </ForEditors>
        )}
        <IconButton
          size="sm"
          label="Read the latest inputs"
          className="absolute top-1 right-1.5"
          onClick={() => void reload()}
        >
          <RefreshCw />
        </IconButton>
      </div>
      {isOpen && (
        <div className={cn("flex flex-col gap-1 py-1 transition-opacity", status !== "judged" && "opacity-80")}>
          <Cells {...{ inputs, judgements, chosen, marked }} onChoose={choose} />
          <ul aria-label="Failures" className="-mx-1 max-h-15 overflow-y-auto empty:hidden">
            {groupFailures(judgements).map(({ error, indexes }) => (
              <li key={indexes[0]}>
                <button
                  type="button"
                  title={error.message.slice(0, 500)}
                  onClick={() => choose(indexes[(indexes.indexOf(chosen) + 1) % indexes.length] ?? 0)}
                  onPointerEnter={() => setMarked(indexes)}
                  onPointerLeave={() => setMarked(undefined)}
                  className="flex h-5 w-full items-center gap-2 rounded-sm px-1 text-left hover:bg-hover"
                >
                  <span className="min-w-7 font-medium text-danger tabular-nums">{indexes.length}×</span>
                  {error.line !== undefined && <span className="shrink-0 text-faint">Line {error.line}</span>}
                  <span className="truncate">{error.message.slice(0, 500)}</span>
                </button>
              </li>
            ))}
          </ul>
        </div>
      )}
    </section>
  );
});
