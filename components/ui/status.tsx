import { Ban, CircleCheck, CircleDashed, CircleMinus, CircleX, Hourglass, LoaderCircle } from "lucide-react";
import type { RunStatus, StepStatus } from "@/lib/flow/record";
import { Badge } from "./badge";
import { cn } from "./cn";

export type Status = RunStatus | StepStatus;

const LOOKS = {
  queued: { label: "Queued", Icon: CircleDashed, tone: "neutral", className: "text-faint" },
  running: { label: "Running", Icon: LoaderCircle, tone: "accent", className: "animate-spin text-accent" },
  waiting: { label: "Waiting", Icon: Hourglass, tone: "warning", className: "text-warning" },
  succeeded: { label: "Succeeded", Icon: CircleCheck, tone: "success", className: "text-success" },
  failed: { label: "Failed", Icon: CircleX, tone: "danger", className: "text-danger" },
  cancelled: { label: "Cancelled", Icon: Ban, tone: "neutral", className: "text-faint" },
  skipped: { label: "Skipped", Icon: CircleMinus, tone: "neutral", className: "text-faint" },
} as const;

export const statusLabel = (status: Status): string => LOOKS[status].label;

export function StatusIcon({ status, className }: { status: Status; className?: string }) {
  const { Icon, label, className: look } = LOOKS[status];
  return <Icon role="img" aria-label={label} className={cn(look, className)} />;
}

export function StatusBadge({ status }: { status: Status }) {
  const { Icon, label, tone, className } = LOOKS[status];
  return (
    <Badge tone={tone} icon={<Icon className={className} />}>
      {label}
    </Badge>
  );
}
