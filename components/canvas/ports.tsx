import { Plus } from "lucide-react";
import type { MouseEvent } from "react";
import { Handle, Position as Side } from "reactflow";
import { cn } from "@/components/ui";
import { INLET, outletOf } from "@/lib/editor/layout/ports";
import { ERROR_PORT, isTrigger, OUT_PORT } from "@/lib/flow/graph";
import type { Position, Step } from "@/lib/flow/schema";
import { portsOf } from "@/lib/steps";
import { PORT_SIZE, sideOf } from "./elements";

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
  wired: string[];
  /** Without it the ports are only drawn. */
  onAdd?(port: string, event: MouseEvent): void;
}

export function Ports({ step, wired, onAdd }: PortsProps) {
  return (
    <>
      {!isTrigger(step) && (
        <Handle
          type="target"
          position={Side.Left}
          isConnectable={!!onAdd}
          data-port="in"
          style={at(INLET)}
          className={cn(DOT, onAdd && LIVE)}
        />
      )}
      {portsOf(step).map((port) => {
        const isError = port === ERROR_PORT;
        const outlet = outletOf(step, port);
        const isWired = wired.includes(port);
        return (
          <Handle
            key={port}
            id={port}
            type="source"
            position={sideOf(port)}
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
            {port !== OUT_PORT && (
              <span
                className={cn(
                  "pointer-events-none absolute text-2xs",
                  isError ? "top-1.5 right-3" : outlet.y > INLET.y ? "top-1 left-3" : "-top-3 left-3",
                  isError && isWired ? "text-danger" : "text-faint",
                )}
              >
                {port}
              </span>
            )}
            {onAdd && !isWired && !isError && (
              <span className="absolute -top-1.5 left-2 flex items-center">
                <span className={cn("h-px bg-line-strong", port === OUT_PORT ? "w-5" : "w-9")} />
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
