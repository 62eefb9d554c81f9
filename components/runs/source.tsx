import { CalendarClock, ClipboardList, MessageCircle, MousePointerClick, Siren, Webhook, Workflow } from "lucide-react";
import type { RunSummary } from "@/lib/sdk";

export const SOURCES = {
  manual: { label: "Manual", icon: <MousePointerClick /> },
  webhook: { label: "Webhook", icon: <Webhook /> },
  form: { label: "Form", icon: <ClipboardList /> },
  chat: { label: "Chat", icon: <MessageCircle /> },
  schedule: { label: "Schedule", icon: <CalendarClock /> },
  failure: { label: "On failure", icon: <Siren /> },
  flow: { label: "Sub-flow", icon: <Workflow /> },
};

/** What starts a flow, or started a run. */
export function Source({ source }: { source: keyof typeof SOURCES }) {
  return (
    <span className="flex items-center gap-1.5 text-xs text-muted">
      {SOURCES[source].icon}
      {SOURCES[source].label}
    </span>
  );
}

export const whatRan = ({ version, step, isTest }: RunSummary): string =>
  step
    ? `Test of ${step}`
    : version === null
      ? isTest
        ? "Test of the draft"
        : "Draft"
      : `${isTest ? "Test of version" : "Version"} ${version}`;
