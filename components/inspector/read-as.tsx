import { Notice } from "@/components/ui";
import type { StepRecord } from "@/lib/flow/record";

/** What a Read file step took its file to be. A wrong guess must be seen without opening the log. */
export function ReadAs({ record: { logs, warnings } }: { record: StepRecord }) {
  return (
    <Notice tone={warnings.length > 0 ? "warning" : "neutral"} className="mx-2 mt-2 shrink-0">
      {[logs.at(-1)?.text, ...warnings].join(" ")}
    </Notice>
  );
}
