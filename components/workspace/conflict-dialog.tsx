import { useRouter } from "next/navigation";
import { useState } from "react";
import { Button, Dialog, toast, toastError } from "@/components/ui";
import { flowChanges, hasChanges } from "@/lib/editor/review/changes";
import { jsonEqual } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { openDialog } from "@/components/editor/panels";

/** Step keys and field names, under their headings. */
function differences(mine: Flow, theirs: Flow): Record<string, string[]> {
  const changes = flowChanges(theirs, mine, "whole");
  if (!hasChanges(changes)) return { Different: ["the places of steps"] };
  const { steps, addedEdges, removedEdges, settings: { before = {}, after = {} } = {} } = changes;
  const keysOf = (wanted: string) => steps.flatMap(({ step, change }) => (change === wanted ? step.key : []));
  return {
    "Only in mine": keysOf("added"),
    "Only in theirs": keysOf("removed"),
    "Steps that differ": keysOf("changed"),
    "Also different": [
      ...Object.keys({ ...before, ...after }).filter((field) => !jsonEqual(before[field], after[field])),
      ...(addedEdges.length + removedEdges.length > 0 ? ["edges"] : []),
    ],
  };
}

export function ConflictDialog() {
  const editor = useEditor();
  const router = useRouter();
  const mine = useEditorState((state) => state.flow);
  const theirs = useEditorState(({ save }) => (save.status === "conflict" ? save.theirs.value : undefined));
  const [busy, setBusy] = useState<string>();
  if (!theirs) return null;

  async function resolve(keep: "mine" | "theirs") {
    setBusy(keep);
    try {
      const { id, name } = await editor.resolveConflict(keep);
      toast.success(`The other version is kept as “${name}”`, {
        action: { label: "Open", onClick: () => router.push(`/flows/${id}`) },
      });
    } catch (error) {
      toastError("Could not save", error);
    }
    setBusy(undefined);
  }

  return (
    <Dialog
      open
      role="alertdialog"
      onOpenChange={() => openDialog(null)}
      title="This flow was changed somewhere else"
      description="Another tab or person saved it while you were editing. Choose the version to go on with. The other is kept as a new flow, so nothing is lost."
      footer={
        <>
          <Button variant="ghost" className="mr-auto" onClick={() => openDialog(null)}>
            Decide later
          </Button>
          <Button loading={busy === "theirs"} disabled={busy === "mine"} onClick={() => resolve("theirs")}>
            Use theirs
          </Button>
          <Button
            variant="primary"
            loading={busy === "mine"}
            disabled={busy === "theirs"}
            onClick={() => resolve("mine")}
          >
            Keep mine
          </Button>
        </>
      }
    >
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 rounded-md border bg-sunken px-3 py-2 text-xs">
        {Object.entries(differences(mine, theirs)).map(
          ([label, names]) =>
            names.length > 0 && (
              <div key={label} className="contents">
                <dt className="text-faint">{label}</dt>
                <dd className="line-clamp-3 font-mono">{names.join(", ")}</dd>
              </div>
            ),
        )}
      </dl>
    </Dialog>
  );
}
