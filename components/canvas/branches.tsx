import { cn } from "@/components/ui";
import type { Direction } from "@/lib/editor/layout/direction";
import { branchesOf } from "@/lib/editor/layout/geometry";
import { MOST_LEVEL_NAMES } from "@/lib/editor/layout/ports";
import type { Step } from "@/lib/flow/schema";

/** The names of a card's ports, each beside its own. They are inside the card, where no edge goes. */
export function Branches({ step, direction, taken }: { step: Step; direction: Direction; taken?: string[] }) {
  const ports = branchesOf(step);
  if (ports.length === 0) return null;
  const isDown = direction === "down";
  const isUpright = isDown && ports.length > MOST_LEVEL_NAMES;
  return (
    <div
      className={cn(
        "flex min-h-0 flex-1 border-t",
        isDown ? "divide-x tracking-tight" : "flex-col",
        isDown && ports.length > 2 && "[--most:1.2]",
      )}
    >
      {ports.map((port) => (
        <div
          key={port}
          title={port}
          className={cn(
            "canvas-small flex min-h-0 min-w-0 flex-1 items-center",
            isDown ? "justify-center pb-1" : "justify-end px-3",
            isUpright && "items-end py-2",
            taken?.includes(port) ? "font-medium text-success" : "text-muted",
          )}
        >
          <span data-branch={port} className={cn("max-h-full truncate", isUpright && "[writing-mode:vertical-rl]")}>
            {port}
          </span>
        </div>
      ))}
    </div>
  );
}
