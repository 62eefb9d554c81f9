import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/account/api";
import { draftStorage } from "@/components/account/draft-storage";
import { useAutosave } from "@/components/account/use-autosave";
import type { Script } from "@/lib/sdk";
import { createScriptDraft, type ScriptDraft } from "./script-draft";

/** Opens a script for editing. A viewer's drafts, from a time as an editor, are left where they are. */
export function useScriptDraft(opened: Script, readOnly: boolean): ScriptDraft {
  const client = useQueryClient();
  const [draft] = useState(() => {
    const made = createScriptDraft(opened, api.automate.scripts, draftStorage);
    return readOnly ? { ...made, startSaving: () => () => undefined } : made;
  });
  useAutosave(draft, "script");

  useEffect(() => {
    const save = () => draft.save().catch(() => undefined);
    function saveOnKey(event: KeyboardEvent) {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      void save();
    }
    window.addEventListener("keydown", saveOnKey);
    return () => {
      window.removeEventListener("keydown", saveOnKey);
      void save().then(() => client.invalidateQueries({ queryKey: ["resources", "scripts"] }));
    };
  }, [draft, client]);

  return draft;
}
