import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/account/api";
import { draftStorage } from "@/components/account/draft-storage";
import { useAutosave } from "@/components/account/use-autosave";
import { toast } from "@/components/ui";
import { createSession, type EditorSession } from "@/lib/editor";
import type { SavedFlow, ServerInfo } from "@/lib/sdk";
import { openDialog, usePanels } from "@/components/editor/panels";
import { followDrafts } from "./follow-drafts";

/** Opens a flow for editing, and ties its saving to the life of the page. */
export function useSession(saved: SavedFlow, { limits, actor }: ServerInfo): EditorSession {
  const queries = useQueryClient();
  const [editor] = useState(() =>
    createSession({
      saved,
      client: api,
      limits,
      readOnly: actor.role === "viewer",
      storage: draftStorage,
      refuse: (message) => toast.error(message, { id: "refusal" }),
    }),
  );

  useEffect(() => {
    const unsubscribe = editor.store.subscribe(({ save, run }, before) => {
      if (run?.status !== before.run?.status) void queries.invalidateQueries({ queryKey: ["runs"] });
      if (save.status === before.save.status) return;
      if (save.status === "conflict") openDialog("conflict");
      // Only marked as stale: reading the flow back after every save would be costly when its Input ctx is large.
      if (save.status === "saved") void queries.invalidateQueries({ queryKey: ["flows"], refetchType: "none" });
    });
    const stopFollowing = followDrafts(editor);
    return () => {
      unsubscribe();
      stopFollowing();
      usePanels.setState({ ...usePanels.getInitialState(), view: usePanels.getState().view });
    };
  }, [editor, queries]);
  useAutosave(editor, "flow");

  return editor;
}
