import { Box, Icon, type IconNode } from "lucide-react";
import { cn, TONES } from "@/components/ui";
import { findKind } from "@/lib/steps";

/** A step kind's icon on its tile, 20 pixels square unless `className` says otherwise. */
export function KindIcon({ kind, className }: { kind: string; className?: string }) {
  const { shape, tone = "neutral" } = findKind(kind)?.icon ?? {};
  const parts = shape?.map(([tag, attributes], key) => [tag, { ...attributes, key }]) as IconNode | undefined;
  return (
    <span aria-hidden className={cn("grid size-5 shrink-0 place-items-center rounded-[5px]", TONES[tone], className)}>
      {parts ? <Icon iconNode={parts} /> : <Box />}
    </span>
  );
}
