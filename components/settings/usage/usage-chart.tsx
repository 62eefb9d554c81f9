import { useState } from "react";
import { Tooltip } from "@/components/ui";
import type { Usage } from "@/lib/sdk";
import { SettingsCard } from "../settings-section";
import { formatAmount, MEASURE_LABELS, MEASURES, type Measure } from "./measures";

const formatDay = (day = "") =>
  new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** The totals, and a bar a day of the one that is picked. `days` are all of the period's, the idle ones too. */
export function UsageChart({ usage, days }: { usage: Usage; days: string[] }) {
  const [picked, setPicked] = useState<Measure>();
  const measure = picked ?? MEASURES.find((one) => usage.total[one] > 0) ?? "containerSeconds";
  const amounts = new Map(usage.days.map((totals) => [totals.day, totals[measure]]));
  const most = Math.max(0, ...amounts.values());
  return (
    <SettingsCard>
      <div className="grid grid-cols-4 divide-x border-b">
        {MEASURES.map((one) => (
          <button
            key={one}
            type="button"
            aria-pressed={one === measure}
            onClick={() => setPicked(one)}
            className="px-5 py-3 text-left -outline-offset-2 hover:bg-hover aria-pressed:shadow-[inset_0_-2px_var(--color-accent)]"
          >
            <span className="block text-xs text-faint">{MEASURE_LABELS[one]}</span>{" "}
            <span className="text-lg font-semibold tracking-tight tabular-nums">{formatAmount(usage.total[one])}</span>
          </button>
        ))}
      </div>
      <div className="px-5 pt-5 pb-3">
        <div role="img" aria-label={`${MEASURE_LABELS[measure]} by day`} className="flex h-24 gap-0.75">
          {days.map((day) => {
            const amount = amounts.get(day) ?? 0;
            return (
              <Tooltip key={day} content={`${formatDay(day)}: ${formatAmount(amount)}`}>
                <div className="flex min-w-0 flex-1 flex-col justify-end overflow-hidden rounded-xs bg-hover hover:bg-active">
                  <div className="bg-accent/80" style={{ height: amount && `max(3px, ${(amount / most) * 100}%)` }} />
                </div>
              </Tooltip>
            );
          })}
        </div>
        <div className="mt-1.5 flex justify-between text-2xs text-faint">
          <span>{formatDay(days[0])}</span>
          <span>{formatDay(days.at(-1))}</span>
        </div>
      </div>
    </SettingsCard>
  );
}
