import { Check } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { DiffView } from "@/components/data-view";
import { DISCARD } from "@/components/resources/form-dialog";
import { Button, confirm, Dialog, Notice, toastError } from "@/components/ui";
import type { ScriptDraft } from "./script-draft";
import { useCreateScript } from "./use-create-script";

export function SaveState({ draft }: { draft: ScriptDraft }) {
  const { status } = useStore(draft.store).save;
  const isSaved = status === "saved";
  const isStuck = !isSaved && status !== "unsaved" && status !== "saving";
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
  const { values, save } = useStore(draft.store);
  const { create } = useCreateScript(draft.forget);
  const [isComparing, setComparing] = useState(false);
  const button = (label: string, onClick: () => void) => (
    <Button size="sm" onClick={onClick}>
      {label}
    </Button>
  );

  async function discard() {
    if (await confirm(DISCARD)) await draft.discard().catch((error) => toastError("Could not read the script", error));
  }

  if (save.status === "offline" || save.status === "refused") {
    const cause = save.gone ? "This script has been deleted." : save.message.replace(/\.?$/, ".");
    const action = save.gone ? (
      button("Save as a new script", () => create(values))
    ) : (
      <>
        {button("Try now", () => draft.save().catch(() => undefined))}
        {button("Discard", discard)}
      </>
    );
    return (
      <Notice tone="danger" className={BAR} action={action}>
        {cause}{" "}
        {save.keptLocally
          ? "Your edits are kept in this browser."
          : "This browser cannot keep your edits, so leave the page open."}
      </Notice>
    );
  }
  if (save.status !== "conflict") return null;

  const { theirs } = save;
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
            <Button variant="primary" onClick={choose((over) => void draft.overwrite(over).catch(() => undefined))}>
              Save mine
            </Button>
          </>
        }
      >
        <DiffView before={theirs.value} after={values} beforeLabel="Saved elsewhere" afterLabel="Mine" />
      </Dialog>
    </>
  );
}
