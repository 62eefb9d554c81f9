import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/account/api";
import type { Script } from "@/lib/sdk";
import { createScriptDraft, type ScriptDraft } from "./script-draft";

/** Ties a script's saving to the life of the page. `stored` is the script as last read from the server. */
export function useScriptDraft(stored: Script): ScriptDraft {
  const client = useQueryClient();
  const [draft] = useState(() => createScriptDraft(stored, api.automate.scripts));

  useEffect(() => {
    const { isSaved, revision } = draft.store.getState();
    if (isSaved && stored.revision > revision) draft.adopt(stored);
  }, [draft, stored]);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function saveOnKey(event: KeyboardEvent) {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      void draft.save();
    }
    window.addEventListener("keydown", saveOnKey, { signal });
    window.addEventListener("pagehide", draft.keep, { signal });
    // The person may be going to a tab that runs it.
    document.addEventListener("visibilitychange", () => void draft.save(), { signal });
    // Edits that an earlier visit left unsaved.
    void draft.save();
    return () => {
      listening.abort();
      // What this last try cannot save waits in the browser for the next visit.
      void draft
        .save()
        .then(draft.stopRetrying)
        .then(() => client.invalidateQueries({ queryKey: ["resources", "scripts"] }));
    };
  }, [draft, client]);

  return draft;
}
