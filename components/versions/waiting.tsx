import { useQuery } from "@tanstack/react-query";
import { flowQuery } from "@/components/account/api";
import { Badge, Notice } from "@/components/ui";
import type { NewerResource } from "@/lib/sdk";

const namesOf = (waiting: NewerResource[]) => waiting.map(({ kind, name }) => `the ${kind} ${name}`).join(", ");

/** Shows when a script or a tool has changed since the live version froze it. */
export function WaitingBadge({ flowId }: { flowId: string }) {
  const waiting = useQuery(flowQuery(flowId)).data?.waiting ?? [];
  if (waiting.length === 0) return null;
  return (
    <Badge tone="warning" title={`Changed since this version: ${namesOf(waiting)}`} className="mr-1">
      Newer {waiting.some(({ kind }) => kind === "script") ? "script" : "tool"}
    </Badge>
  );
}

export const WaitingNotice = ({ waiting }: { waiting: NewerResource[] }) =>
  waiting.length > 0 && <Notice tone="info">Publishing also brings up to date: {namesOf(waiting)}.</Notice>;
