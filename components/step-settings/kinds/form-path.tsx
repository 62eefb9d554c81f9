import { useQuery } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import { infoQuery } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { CopyButton, IconButton } from "@/components/ui";
import { HOOKS_PREFIX, PAGE_PREFIXES, pagePathOf, type PageType, type Publication } from "@/lib/sdk";
import type { ControlProps } from "../controls/control";
import { TextControl } from "../controls/text";
import { LiveBadge, useSavedFlow } from "./live-badge";

function describe(published: Publication | null, path: string, type: PageType): string {
  if (published?.trigger !== type) return "The page opens when you publish.";
  return published.webhookPath === path
    ? `It shows version ${published.version}. Changes reach it when you publish.`
    : `Version ${published.version} is at ${published.webhookPath} until you publish.`;
}

/** The path, and under it the page's whole address. */
export function FormPath(props: ControlProps) {
  const { data: saved } = useSavedFlow();
  const origin = useQuery(infoQuery).data?.publicUrl ?? location.origin;
  const type = props.config?.type as PageType;
  const path =
    saved &&
    pagePathOf(type, props.config?.path as string | undefined, saved.defaultWebhookPath.slice(HOOKS_PREFIX.length));
  const isLive = saved?.published?.webhookPath === path;
  const help = `Under ${PAGE_PREFIXES[type]}. Left empty, a hard-to-guess path is made.`;
  return (
    <>
      <TextControl
        {...props}
        frame={{ ...props.frame, help }}
        placeholder={type === "chat" ? "e.g. support" : "e.g. contacts"}
      />
      {path && (
        <Setting
          label="Address"
          group
          aside={<LiveBadge isLive={isLive} />}
          help={describe(saved.published, path, type)}
        >
          <div className="flex min-h-8 items-center gap-0.5 rounded-md border bg-sunken pr-1 pl-2.5 text-xs">
            <output
              aria-label="Address"
              aria-live="off"
              className="min-w-0 flex-1 py-1 font-mono wrap-anywhere select-all"
            >
              {origin + path}
            </output>
            {isLive && (
              <IconButton
                size="sm"
                label={`Open the ${type}`}
                icon={<ExternalLink />}
                onClick={() => open(origin + path, "_blank", "noopener")}
              />
            )}
            <CopyButton label="Copy the address" text={origin + path} />
          </div>
        </Setting>
      )}
    </>
  );
}
