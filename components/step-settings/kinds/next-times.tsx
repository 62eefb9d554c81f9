import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { formatRelative, useNow } from "@/components/ui";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { nextTimes } from "@/lib/steps/trigger/cron";
import { Setting } from "@/components/fields/setting";
import { LiveBadge, useSavedFlow } from "./live-badge";

interface Timing {
  cron: string;
  timeZone: string;
}

const SHOWN = 3;

function upcoming({ cron, timeZone }: Timing, now: number) {
  try {
    const format = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long", timeZone });
    return nextTimes(cron, timeZone, SHOWN, new Date(now)).map((time) => ({ time, text: format.format(time) }));
  } catch {
    // Validation says why, at the field.
    return [];
  }
}

/** Whether the published version keeps these times, and what to say about that. */
function useLiveness({ cron, timeZone }: Timing): { isLive: boolean; help: string } | undefined {
  const { data: saved } = useSavedFlow();
  const version = saved?.published?.trigger === "schedule" ? saved.published.version : undefined;
  const { data: live } = useQuery({
    queryKey: ["published-trigger", saved?.id, version],
    queryFn: async ({ signal }) =>
      triggerConfigOf((await api.flows.version(saved?.id ?? "", version ?? 0, { signal })).flow),
    enabled: version !== undefined,
    staleTime: Infinity,
  });
  if (saved && version === undefined) return { isLive: false, help: "The schedule starts when you publish." };
  if (!live) return undefined;
  return live.cron.trim() === cron.trim() && live.timeZone === timeZone
    ? {
        isLive: true,
        help: `Version ${version} runs at these times. One that comes while a run is still going is skipped.`,
      }
    : {
        isLive: false,
        help: `Version ${version} keeps its schedule, ${live.cron} in ${live.timeZone}, until you publish.`,
      };
}

export function NextTimes(timing: Timing) {
  const now = useNow(10_000);
  const liveness = useLiveness(timing);
  const times = upcoming(timing, now);
  if (times.length === 0) return null;
  return (
    <Setting label="Next runs" group help={liveness?.help} aside={liveness && <LiveBadge isLive={liveness.isLive} />}>
      <ol aria-label="Next runs" className="rounded-md border bg-sunken px-2.5 py-1 text-xs tabular-nums">
        {times.map(({ time, text }) => (
          <li key={text} className="flex justify-between gap-3 py-1">
            {text}
            <span className="shrink-0 text-faint">{formatRelative(time, now, Infinity)}</span>
          </li>
        ))}
      </ol>
    </Setting>
  );
}
