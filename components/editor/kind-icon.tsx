import { Box, Braces, Code, Globe, Repeat, Reply, Sparkles, Split, Variable, Zap, type LucideIcon } from "lucide-react";
import { cn, TONES, type Tone } from "@/components/ui";

const LOOKS: Record<string, { Icon: LucideIcon; tone: Tone }> = {
  trigger: { Icon: Zap, tone: "success" },
  code: { Icon: Code, tone: "accent" },
  "set-state": { Icon: Variable, tone: "neutral" },
  http: { Icon: Globe, tone: "info" },
  condition: { Icon: Split, tone: "warning" },
  expression: { Icon: Braces, tone: "accent" },
  loop: { Icon: Repeat, tone: "warning" },
  respond: { Icon: Reply, tone: "info" },
  agent: { Icon: Sparkles, tone: "accent" },
};

/** A step kind's icon on its tile, 20 pixels square unless `className` says otherwise. */
export function KindIcon({ kind, className }: { kind: string; className?: string }) {
  const { Icon, tone } = LOOKS[kind] ?? { Icon: Box, tone: "neutral" };
  return (
    <span aria-hidden className={cn("grid size-5 shrink-0 place-items-center rounded-[5px]", TONES[tone], className)}>
      <Icon />
    </span>
  );
}
