import { useQuery } from "@tanstack/react-query";
import { CalendarClock } from "lucide-react";
import { infoQuery } from "@/components/account/api";
import { curlLine } from "@/components/step-settings/text/curl";
import { Badge, CopyButton, formatDateTime, Notice, RelativeTime } from "@/components/ui";
import type { Flow } from "@/lib/flow/schema";
import type { Publication } from "@/lib/sdk";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { nextTimes } from "@/lib/steps/trigger/cron";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import { Section } from "./flow-review";

/** The webhook's address, or the schedule's next times. `flow` is the published version. */
export function HowItStarts({ flow, publication }: { flow: Flow; publication: Publication }) {
  const config = triggerConfigOf(flow);
  if (publication.webhookPath) return <Webhook config={config} path={publication.webhookPath} />;
  if (config.type === "schedule") return <Schedule config={config} lastSkippedAt={publication.lastSkippedAt} />;
  return (
    <Notice>
      This flow starts by hand, or when another flow names it as its failure flow. To have it start by itself, make its
      trigger a webhook, a form, a chat or a schedule.
    </Notice>
  );
}

function Webhook({ config, path }: { config: TriggerConfig; path: string }) {
  const { type, access, methods, auth } = config;
  const { data: info, isPending } = useQuery(infoQuery);
  const origin = (info?.publicUrl ?? location.origin).replace(/\/$/, "");
  const address = isPending ? "" : origin + path;
  const curl = type === "webhook" && address && curlLine(origin, path, config);
  return (
    <Section title={type === "form" ? "Form address" : type === "chat" ? "Chat address" : "Webhook address"}>
      <div className="flex min-h-9 items-center gap-2 rounded-lg border bg-sunken p-1.5 pl-2">
        {type === "webhook" && <Badge tone="accent">{methods.join(", ")}</Badge>}
        <code className="min-w-0 flex-1 text-xs wrap-anywhere select-all">{address}</code>
        <CopyButton label="Copy the address" text={address} />
      </div>
      {curl && (
        <div className="flex items-center gap-2 pr-1.5 pl-2">
          <code className="w-0 flex-1 truncate text-xs text-faint select-all">{curl}</code>
          <CopyButton label="Copy the curl command" text={curl} />
        </div>
      )}
      <p className="text-xs text-faint">
        {type !== "webhook" && access === "members"
          ? "Members of the project can open it, once they have signed in."
          : type === "webhook" && auth
            ? `Calls are checked against the secret ${auth.secret}.`
            : "Anyone who has this address can start the flow."}
      </p>
    </Section>
  );
}

function Schedule({
  config: { cron, timeZone },
  lastSkippedAt,
}: {
  config: TriggerConfig;
  lastSkippedAt: string | null;
}) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "medium", timeZone });
  return (
    <Section title={`Next runs (${timeZone})`}>
      <ol className="divide-y rounded-lg border text-xs">
        {nextTimes(cron, timeZone, 3).map((time) => (
          <li key={time.getTime()} className="flex h-8 items-center gap-2 px-3">
            <CalendarClock className="text-faint" />
            {format.format(time)}
            <RelativeTime at={time} className="ml-auto text-faint" />
          </li>
        ))}
      </ol>
      {lastSkippedAt && (
        <Notice tone="warning">
          The run due at {formatDateTime(lastSkippedAt)} was skipped, because the one before it was still going.
        </Notice>
      )}
    </Section>
  );
}
