import {
  Bot,
  Database,
  FileCode,
  Globe,
  KeyRound,
  Plug,
  Variable,
  Workflow,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import { useResources } from "@/components/resources/kinds";
import { Badge, cn } from "@/components/ui";
import type { CalledFlows, ReachChange } from "@/lib/editor/review/reach";
import { ANY, type TargetKind } from "@/lib/actions/targets";
import type { SavedCode } from "@/lib/sdk";

const KINDS: Record<TargetKind, { label: string; Icon: LucideIcon; any?: string }> = {
  host: { label: "Host", Icon: Globe, any: "Any public host" },
  secret: { label: "Secret", Icon: KeyRound, any: "Every secret" },
  collection: { label: "Collection", Icon: Database, any: "Every collection" },
  connection: { label: "Connection", Icon: Plug },
  tool: { label: "Tool", Icon: Wrench },
  flow: { label: "Flow", Icon: Workflow },
  script: { label: "Saved script", Icon: FileCode },
  variable: { label: "Public variable", Icon: Variable },
  model: { label: "Model", Icon: Bot, any: "The project's models" },
};

export function ReachList({
  reach,
  frozen,
  called,
}: {
  reach: ReachChange[];
  frozen: SavedCode[];
  called?: CalledFlows;
}) {
  const { items: scripts } = useResources(
    "scripts",
    reach.some(({ kind }) => kind === "script"),
  );
  if (reach.length === 0) return <p className="text-xs text-muted">No hosts, secrets or collections.</p>;
  return (
    <ul className="divide-y rounded-lg border text-xs">
      {reach.map(({ kind, name, steps, change }) => {
        const { label, Icon, any } = KINDS[kind];
        const words =
          kind === "script"
            ? [...(scripts ?? []), ...frozen].find(({ id }) => id === name)?.name
            : kind === "flow"
              ? called?.get(name)?.name
              : name === ANY && any;
        return (
          <li key={`${kind} ${name}`} className="flex h-8 items-center gap-2 px-3">
            <Icon className="text-faint" />
            <span className="w-24 shrink-0 text-muted">{label}</span>
            <span
              className={cn(
                "truncate",
                words ? "font-medium" : "font-mono",
                change === "removed" && "text-faint line-through",
              )}
            >
              {words || name}
            </span>
            {change === "added" && <Badge tone="warning">New</Badge>}
            {change === "removed" && <Badge>No longer</Badge>}
            <span className="ml-auto max-w-1/3 truncate font-mono text-faint">{steps.join(", ")}</span>
          </li>
        );
      })}
    </ul>
  );
}
