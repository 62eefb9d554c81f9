import { CircleAlert, EyeOff, Pin, TriangleAlert } from "lucide-react";
import { useMemo, type ComponentProps, type ReactNode } from "react";
import { KindIcon } from "@/components/editor/kind-icon";
import { cn, formatDuration, StatusIcon, statusLabel, Tooltip } from "@/components/ui";
import type { Direction } from "@/lib/editor/layout/direction";
import { STEP_SIZE } from "@/lib/editor/layout/geometry";
import { detailOf, type EditorProblem } from "@/lib/editor/problems";
import { gistOf } from "@/lib/editor/shapes/gist";
import { portsTaken } from "@/lib/editor/runs/ports-taken";
import { bodyOf } from "@/lib/flow/graph";
import type { Step } from "@/lib/flow/schema";
import type { RunStep } from "@/lib/sdk";
import { definitionOf, summaryOf } from "@/lib/steps";
import { Branches } from "./branches";
import { StepSummary } from "./step-summary";

interface StepCardProps extends ComponentProps<"div"> {
  step: Step;
  direction: Direction;
  selected: boolean;
  running: boolean;
  record?: RunStep;
  /** The record is from before the latest run. */
  earlier?: boolean;
  problems?: readonly EditorProblem[];
  /** Something is about to be dropped into this loop. */
  targeted?: boolean;
  /** Beside the title. */
  tools?: ReactNode;
}

function Outcome({ record, running, earlier }: Pick<StepCardProps, "record" | "running" | "earlier">) {
  const status = running ? "running" : record?.status;
  if (!status) return null;
  const ran = !running && record && (status === "succeeded" || status === "failed") && record.source !== "pinned";
  const faded = earlier && !running;
  return (
    <Tooltip content={!running && (record?.error?.message.slice(0, 300) ?? (faded && "From an earlier run"))}>
      <span className="ml-auto flex items-center gap-1 text-muted tabular-nums">
        <StatusIcon status={status} className={cn("size-3", faded && "text-faint")} />
        <span className="canvas-near">
          {ran
            ? record.isInherited
              ? "Earlier try"
              : formatDuration(record.stats.wallTimeMs)
            : record?.source === "pinned" && !running
              ? "Pinned"
              : statusLabel(status)}
        </span>
        {ran && record.attempts > 1 && <span className="text-faint">×{record.attempts}</span>}
      </span>
    </Tooltip>
  );
}

function Warnings({ problems = [], record }: Pick<StepCardProps, "problems" | "record">) {
  const messages = [...new Set([...problems.map(detailOf), ...(record?.warnings ?? [])])];
  if (messages.length === 0) return null;
  const isError = problems.some(({ severity }) => severity === "error");
  const Icon = isError ? CircleAlert : TriangleAlert;
  const list = messages.slice(0, 5).map((message) => <p key={message}>{message}</p>);
  return (
    <Tooltip content={<div className="space-y-1">{list}</div>}>
      <Icon
        role="img"
        aria-label={`${isError ? "Error" : "Warning"}: ${messages.join(" ")}`}
        className={isError ? "text-danger" : "text-warning"}
      />
    </Tooltip>
  );
}

/** A key that takes two lines breaks after an underscore. */
const withBreaks = (name: string) => name.split(/(?<=_)/).flatMap((part, at) => [part, <wbr key={at} />]);

/** What the step gave when it last ran, or would give from its pin. */
function givenBy(step: Step, record: RunStep | undefined): string | undefined {
  if (record?.status === "failed") return record.error?.message.slice(0, 80);
  if (record?.outputIn !== undefined || record?.isOutputDropped) return "A large output";
  const output = record?.status === "succeeded" ? record.output : step.pinned?.output;
  return output === undefined || output === null || definitionOf(step).passesOn ? undefined : gistOf(output);
}

/** A step, or for a loop the frame around its body. */
export function StepCard(props: StepCardProps) {
  const { step, direction, selected, running, record, earlier, problems, targeted, tools, children, ...rest } = props;
  const definition = definitionOf(step);
  const isFrame = !!bodyOf(step);
  const given = useMemo(() => givenBy(step, record), [step, record]);
  const isIdle = step.disabled || (record?.status === "skipped" && !earlier);
  const failed = record?.status === "failed" && !earlier;
  return (
    <div
      role="group"
      aria-label={`${step.key}, ${definition.label}`}
      aria-current={selected || undefined}
      data-step={step.key}
      data-status={running ? "running" : record?.status}
      className="group/step relative size-full"
      {...rest}
    >
      <div
        className={cn(
          "canvas-card flex size-full flex-col overflow-hidden rounded-lg border-line-strong transition-[border-color,box-shadow]",
          isFrame ? "bg-surface/45" : ["shadow-card", isIdle ? "bg-ground" : "bg-surface"],
          step.disabled && "border-dashed border-faint/70 shadow-none",
          "hover:border-faint",
          (selected || running || targeted) && "border-accent hover:border-accent",
          (selected || targeted) && "ring-3 ring-accent/20",
          failed && !running && "border-danger ring-danger/20 hover:border-danger",
        )}
      >
        <div
          style={{ height: STEP_SIZE.height - 2 }}
          className={cn(
            "flex shrink-0 flex-col justify-center gap-px px-2.5",
            isIdle ? "bg-ground text-faint" : failed && !running ? "bg-danger-soft" : "bg-surface",
            isFrame && "border-b",
          )}
        >
          <div className="mb-0.5 flex min-h-5 items-center gap-1.5">
            <KindIcon kind={step.kind} className={cn("canvas-icon", step.disabled && "grayscale")} />
            <span data-title className={cn("canvas-title mr-auto font-medium", step.disabled && "line-through")}>
              {withBreaks(step.name || step.key)}
            </span>
            {step.pinned && <Pin role="img" aria-label="Pinned" className="text-info" />}
            {step.disabled && <EyeOff role="img" aria-label="Disabled" />}
            <Warnings problems={problems} record={record} />
            {tools}
          </div>
          <div className="canvas-near h-4 truncate text-xs text-muted">
            <StepSummary step={step} />
          </div>
          <div className="canvas-outcome flex h-4 items-center gap-2 text-2xs whitespace-nowrap text-faint">
            {given === undefined && (
              <span data-text={summaryOf(step) || definition.label} className="canvas-middle truncate" />
            )}
            <span data-gives className={cn("truncate", given === undefined ? "canvas-near" : failed && "text-danger")}>
              {given ?? (step.name ? `${definition.label} · ${step.key}` : definition.label)}
            </span>
            <Outcome record={record} running={running} earlier={earlier} />
          </div>
        </div>
        <Branches {...{ step, direction }} taken={record && !earlier ? portsTaken(step, record) : undefined} />
      </div>
      {children}
    </div>
  );
}
