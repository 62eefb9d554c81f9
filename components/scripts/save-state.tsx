import { Check } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { DiffView } from "@/components/data-view";
import { DISCARD } from "@/components/resources/form-dialog";
import { Button, confirm, Dialog, Notice, toastError } from "@/components/ui";
import { settingsOf, type ScriptDraft } from "./script-draft";

export function SaveState({ draft }: { draft: ScriptDraft }) {
  const { isSaved, failure, theirs } = useStore(draft.store);
  const isStuck = failure !== undefined || theirs !== undefined;
  return (
    <div role="status" aria-label="Save state" className="flex items-center gap-1 px-1 text-xs text-faint">
      {isSaved && <Check />}
      {isSaved ? "Saved" : isStuck ? <span className="text-danger">Not saved</span> : "Saving…"}
    </div>
  );
}

const BAR = "shrink-0 rounded-none border-b px-5 py-1";

/** Says why the script is not saved, and offers the way out. */
export function SaveTrouble({ draft }: { draft: ScriptDraft }) {
  const { values, failure, theirs } = useStore(draft.store);
  const [isComparing, setComparing] = useState(false);
  const button = (label: string, onClick: () => void) => (
    <Button size="sm" onClick={onClick}>
      {label}
    </Button>
  );

  async function discard() {
    if (await confirm(DISCARD)) await draft.discard().catch((error) => toastError("Could not read the script", error));
  }

  if (!theirs)
    return (
      failure && (
        <Notice
          tone="danger"
          className={BAR}
          action={
            <>
              {button("Try now", draft.save)}
              {button("Discard", discard)}
            </>
          }
        >
          {failure.replace(/\.?$/, ".")} Your edits are kept in this browser.
        </Notice>
      )
    );

  const choose = (choice: typeof draft.adopt) => () => {
    setComparing(false);
    choice(theirs);
  };
  return (
    <>
      <Notice tone="danger" className={BAR} action={button("Compare", () => setComparing(true))}>
        This script was changed somewhere else. Your edits are kept in this browser until you choose.
      </Notice>
      <Dialog
        open={isComparing}
        onOpenChange={setComparing}
        size="lg"
        title="Choose which to keep"
        footer={
          <>
            <Button onClick={choose(draft.adopt)}>Discard mine</Button>
            <Button variant="primary" onClick={choose(draft.overwrite)}>
              Save mine
            </Button>
          </>
        }
      >
        <DiffView before={settingsOf(theirs)} after={values} beforeLabel="Saved elsewhere" afterLabel="Mine" />
      </Dialog>
    </>
  );
}
