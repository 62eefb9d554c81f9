import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { runQuery } from "@/components/account/api";
import { useEditor } from "@/components/editor/editor-context";
import { WaitAction, waitId, WaitText } from "@/components/runs/waits";
import { Button } from "@/components/ui";

/** For a run on the canvas that is suspended: the way to get it going, and then what has become of it. */
export function WaitingRun({ runId }: { runId: string }) {
  const editor = useEditor();
  const { data: run } = useQuery({ ...runQuery(runId), refetchInterval: 1500 });
  const wait = run?.waits?.[0];
  const stage = run?.finishedAt ?? (run?.status === "waiting" && wait && waitId(wait));
  useEffect(() => void (stage && editor.showRun(runId)), [editor, runId, stage]);
  if (!wait) return null;
  return (
    <>
      <span className="mr-auto truncate pr-1.5 text-muted">
        <WaitText wait={wait} />
      </span>
      <WaitAction key={waitId(wait)} runId={runId} wait={wait} />
      <Button size="sm" variant="ghost" onClick={editor.cancelRun}>
        Cancel
      </Button>
    </>
  );
}
