import { Plus } from "lucide-react";
import type { MouseEvent } from "react";
import { Handle } from "reactflow";
import { cn } from "@/components/ui";
import type { Direction } from "@/lib/editor/layout/direction";
import { sizeOf } from "@/lib/editor/layout/geometry";
import { inletOf, outletOf } from "@/lib/editor/layout/ports";
import { ERROR_PORT, isTrigger, OUT_PORT } from "@/lib/flow/graph";
import type { Position, Step } from "@/lib/flow/schema";
import { portsOf } from "@/lib/steps";
import { inletSide, outletSide, PORT_SIZE } from "./elements";

const DOT = "rounded-full border-[1.5px] border-faint bg-surface transition-colors";
/** A larger target than the dot. */
const LIVE = "before:absolute before:-inset-2 hover:border-accent hover:bg-accent";

const at = ({ x, y }: Position) => ({
  inset: `${y - PORT_SIZE / 2}px auto auto ${x - PORT_SIZE / 2}px`,
  width: PORT_SIZE,
  height: PORT_SIZE,
  transform: "none",
});

interface PortsProps {
  step: Step;
  direction: Direction;
  /** The ports that have an edge, one to a line. */
  wired: string;
  /** Without it the ports are only drawn. */
  onAdd?(port: string, event: MouseEvent): void;
}

export function Ports({ step, direction, wired, onAdd }: PortsProps) {
  const isDown = direction === "down";
  return (
    <>
      {!isTrigger(step) && (
        <Handle
          type="target"
          position={inletSide(direction)}
          isConnectable={!!onAdd}
          data-port="in"
          style={at(inletOf(sizeOf(step), direction))}
          className={cn(DOT, onAdd && LIVE)}
        />
      )}
      {portsOf(step).map((port) => {
        const isError = port === ERROR_PORT;
        const outlet = outletOf(step, port, direction);
        const isWired = wired.split("\n").includes(port);
        return (
          <Handle
            key={port}
            id={port}
            type="source"
            position={outletSide(port, direction)}
            isConnectable={!!onAdd}
            data-port={port}
            style={at(outlet)}
            onClick={(event) => onAdd?.(port, event)}
            className={cn(
              DOT,
              onAdd && LIVE,
              isError && isWired && "border-danger",
              isError && !isWired && (onAdd ? "opacity-0 group-hover/step:opacity-100" : "invisible"),
            )}
          >
            {isError && (
              <span
                className={cn(
                  "pointer-events-none absolute text-2xs",
                  isDown ? "bottom-1.5 left-2" : "top-1.5 right-3",
                  isWired ? "text-danger" : "text-faint",
                )}
              >
                {port}
              </span>
            )}
            {onAdd && !isWired && !isError && (
              <span
                className={cn("absolute flex items-center", isDown ? "top-2 -left-1.5 flex-col" : "-top-1.5 left-2")}
              >
                <span className={cn("bg-line-strong", isDown ? "h-2 w-px" : "h-px w-5")} />
                <button
                  type="button"
                  tabIndex={-1}
                  aria-label={`Add a step after ${step.key}${port === OUT_PORT ? "" : ` on ${port}`}`}
                  className="grid size-5 place-items-center rounded-md border border-line-strong bg-surface text-faint hover:border-accent hover:text-accent"
                >
                  <Plus className="size-3" />
                </button>
              </span>
            )}
          </Handle>
        );
      })}
    </>
  );
}
