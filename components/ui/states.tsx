import { CircleAlert, CircleCheck, Info, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "@/lib/flow/step-error";
import { Button } from "./button";
import { cn } from "./cn";
import { Spinner } from "./spinner";
import { TONES, type Tone } from "./styles";

interface EmptyStateProps {
  icon?: ReactNode;
  title: string;
  /** What to do next. */
  description?: ReactNode;
  action?: ReactNode;
  className?: string;
}

/** Fills the space that it is given. */
export function EmptyState({ icon, title, description, action, className }: EmptyStateProps) {
  return (
    <div className={cn("flex h-full flex-col items-center justify-center-safe p-5 text-center", className)}>
      {icon && (
        <div className="mb-3 grid size-9 shrink-0 place-items-center rounded-lg border bg-sunken text-faint [&>svg]:size-4">
          {icon}
        </div>
      )}
      <p className="font-medium">{title}</p>
      {description && (
        <div className="mt-0.5 max-w-sm text-xs leading-5 text-pretty wrap-anywhere text-faint">{description}</div>
      )}
      {action && <div className="mt-3.5 flex gap-2">{action}</div>}
    </div>
  );
}

export function ErrorState({ title, error, onRetry }: { title: string; error: unknown; onRetry?(): void }) {
  return (
    <div role="alert" className="h-full">
      <EmptyState
        icon={<CircleAlert className="text-danger" />}
        title={title}
        description={messageOf(error)}
        action={
          onRetry && (
            <Button icon={<RotateCw />} onClick={() => onRetry()}>
              Try again
            </Button>
          )
        }
      />
    </div>
  );
}

export function LoadingState({ label = "Loading" }: { label?: string }) {
  return (
    <div
      role="status"
      className="flex h-full animate-appear-late items-center justify-center gap-2 p-5 text-xs text-faint"
    >
      <Spinner />
      {label}…
    </div>
  );
}

const NOTICE_ICONS = {
  neutral: Info,
  accent: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

/** A message within a page or panel. */
export function Notice(props: { tone?: Tone; action?: ReactNode; className?: string; children: ReactNode }) {
  const { tone = "neutral", action, className, children } = props;
  const Icon = NOTICE_ICONS[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={cn("flex items-start gap-2 rounded-md px-2.5 py-1.5 text-xs", TONES[tone], className)}
    >
      <Icon className="mt-1.25" />
      <div className="min-w-0 flex-1 py-1 wrap-anywhere text-fg">{children}</div>
      {action}
    </div>
  );
}
