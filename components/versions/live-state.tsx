import { useDeferredValue, useMemo } from "react";
import { useEditorState } from "@/components/editor/editor-context";
import { Badge } from "@/components/ui";
import { flowChanges, hasChanges } from "@/lib/editor/review/changes";
import type { NewerResource } from "@/lib/sdk";
import { RightsLost, useRunsAs } from "./runs-as";
import { useLive } from "./use-live";

const namesOf = (resources: NewerResource[]) => resources.map(({ kind, name }) => `the ${kind} ${name}`).join(", ");
const nounOf = (resources: NewerResource[]) => (resources.some(({ kind }) => kind === "script") ? "script" : "tool");

/** Which version is live, and each way in which that is not what the editor shows. */
export function LiveState({ flowId }: { flowId: string }) {
  const { summary, publication, version } = useLive(flowId);
  const draft = useDeferredValue(useEditorState((state) => state.flow));
  const live = version?.flow;
  const isEdited = useMemo(() => live && hasChanges(flowChanges(live, draft)), [live, draft]);
  const hasLostRights = useRunsAs(flowId)?.hasLostRights;
  if (!summary || !publication) return null;
  const { waiting, deleted } = summary;
  return (
    <span className="mx-1 flex gap-1">
      <Badge tone="success" title="Triggers run this version">
        v{publication.version} live
      </Badge>
      {isEdited && (
        <Badge tone="warning" title="The draft has edits that triggers do not run until you publish">
          Unpublished edits
        </Badge>
      )}
      {waiting.length > 0 && (
        <Badge tone="warning" title={`Changed since this version: ${namesOf(waiting)}`}>
          Newer {nounOf(waiting)}
        </Badge>
      )}
      {deleted.length > 0 && (
        <Badge tone="warning" title={`This version runs its own copy of ${namesOf(deleted)}`}>
          Deleted {nounOf(deleted)}
        </Badge>
      )}
      {hasLostRights && <RightsLost />}
    </span>
  );
}
