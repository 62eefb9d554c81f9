import { useQuery } from "@tanstack/react-query";
import { infoQuery } from "@/components/account/api";
import { CopyButton } from "@/components/ui";
import { messageOf } from "@/lib/flow/step-error";
import type { Publication } from "@/lib/sdk";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import type { ControlProps } from "../controls/control";
import { TextControl } from "../controls/text";
import { Setting } from "@/components/fields/setting";
import { curlLine } from "../text/curl";
import { LiveBadge, useSavedFlow } from "./live-badge";

function webhookPathOf(written = "", defaultPath: string): string {
  const segments = written
    .trim()
    .replace(/^\/*hooks\//, "")
    .split("/")
    .filter(Boolean);
  return segments.length > 0 ? `/hooks/${segments.join("/")}` : defaultPath;
}

function describe(published: Publication | null, path: string): string {
  if (!published?.webhookPath)
    return "It starts to listen when you publish. Before that, Next call in the Input ctx catches a sample.";
  return published.webhookPath === path
    ? `Calls run version ${published.version}. Changes reach it when you publish.`
    : `Version ${published.version} listens at ${published.webhookPath} until you publish.`;
}

function Address({ config }: { config: TriggerConfig }) {
  const { data: saved, error } = useSavedFlow();
  const origin = (useQuery(infoQuery).data?.publicUrl ?? location.origin).replace(/\/$/, "");
  const path = saved && webhookPathOf(config.path, saved.defaultWebhookPath);
  const [address, curl] = path ? [origin + path, curlLine(origin, path, config)] : [];
  return (
    <Setting
      label="Address"
      group
      aside={saved && <LiveBadge isLive={saved.published?.webhookPath === path} />}
      help={path ? describe(saved.published, path) : error ? messageOf(error) : "Loading…"}
    >
      <div className="divide-y rounded-md border bg-sunken text-xs *:flex *:min-h-8 *:items-center *:gap-2 *:pr-1 *:pl-2.5">
        <div>
          <output aria-label="Address" aria-live="off" className="min-w-0 flex-1 py-1 font-mono select-all">
            {address}
          </output>
          {address && <CopyButton label="Copy the address" text={address} />}
        </div>
        <div>
          <code className="min-w-0 flex-1 truncate font-mono text-faint select-all">{curl}</code>
          {curl && <CopyButton label="Copy the curl command" text={curl} />}
        </div>
      </div>
    </Setting>
  );
}

/** The path, and under it the whole address that it comes to. */
export const WebhookPath = (props: ControlProps) => (
  <>
    <TextControl {...props} />
    <Address config={props.config as unknown as TriggerConfig} />
  </>
);
