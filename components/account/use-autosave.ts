import { useEffect } from "react";
import { toast } from "@/components/ui";
import type { Autosave } from "@/lib/editor/save/autosave";

/** Ties the saving of a flow or a script to the life of the page. */
export function useAutosave(
  saving: Pick<Autosave<unknown>, "keepLocally" | "refresh" | "save" | "startSaving">,
  noun: string,
) {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    async function follow() {
      // The person may be going to a tab that runs it.
      if (document.hidden) return (saving.keepLocally(), saving.save());
      if (await saving.refresh()) toast.info(`This ${noun} was changed somewhere else, and now shows those changes`);
    }
    window.addEventListener("beforeunload", (event) => saving.keepLocally() || event.preventDefault(), { signal });
    window.addEventListener("pagehide", saving.keepLocally, { signal });
    // A failure shows in the save state, now or at the next save.
    document.addEventListener("visibilitychange", () => follow().catch(() => undefined), { signal });
    const stop = saving.startSaving();
    return () => {
      listening.abort();
      stop();
    };
  }, [saving, noun]);
}
