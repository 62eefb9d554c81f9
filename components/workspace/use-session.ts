import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/account/api";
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
      storage: () => localStorage,
      refuse: (message) => toast.error(message, { id: "refusal" }),
    }),
  );

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const refresh = () =>
      editor.refresh().then(
        (changed) => changed && toast.info("This flow was changed somewhere else, and now shows those changes"),
        // The next save finds out what this would have.
        () => undefined,
      );
    window.addEventListener("beforeunload", (event) => editor.keepLocally() || event.preventDefault(), { signal });
    window.addEventListener("pagehide", editor.keepLocally, { signal });
    document.addEventListener("visibilitychange", () => (document.hidden ? editor.keepLocally() : refresh()), {
      signal,
    });
    const unsubscribe = editor.store.subscribe(({ save, run }, before) => {
      if (run?.status !== before.run?.status) void queries.invalidateQueries({ queryKey: ["runs"] });
      if (save.status === before.save.status) return;
      if (save.status === "conflict") openDialog("conflict");
      // Only marked as stale: reading the flow back after every save would be costly when its Input ctx is large.
      if (save.status === "saved") void queries.invalidateQueries({ queryKey: ["flows"], refetchType: "none" });
    });
    const stopFollowing = followDrafts(editor);
    const stopSaving = editor.startSaving();
    return () => {
      listening.abort();
      unsubscribe();
      stopFollowing();
      stopSaving();
      usePanels.setState({ ...usePanels.getInitialState(), view: usePanels.getState().view });
    };
  }, [editor, queries]);

  return editor;
}
