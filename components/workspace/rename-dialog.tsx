import { useId, useState, type FormEvent } from "react";
import { Button, Dialog, Field, Input, plural, toast } from "@/components/ui";
import { stepOf } from "@/lib/editor";
import { keyRefusal } from "@/lib/editor/edits/add";
import type { Leftover } from "@/lib/editor/rename/rename";
import { messageOf } from "@/lib/flow/step-error";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { canvasView, usePanels } from "@/components/editor/panels";

function close() {
  usePanels.setState({ renaming: null });
  requestAnimationFrame(() => document.activeElement === document.body && canvasView()?.focus());
}

function Leftovers({ from, to, leftovers }: { from: string; to: string; leftovers: Leftover[] }) {
  const editor = useEditor();
  return (
    <Dialog
      open
      onOpenChange={close}
      title={`Renamed ${from} to ${to}`}
      description="These may still use the old key, and could not be rewritten safely."
      footer={
        <Button variant="primary" onClick={close}>
          Done
        </Button>
      }
    >
      <ul className="divide-y rounded-md border">
        {leftovers.map(({ step, line, reason }, at) => (
          <li key={at} className="flex items-center gap-3 px-3 py-2">
            <div className="min-w-0 flex-1">
              <span className="font-medium">{step}</span>
              {line && <span className="text-faint">, line {line}</span>}
              <p className="text-xs text-muted">{reason}</p>
            </div>
            <Button
              size="sm"
              onClick={() => {
                editor.open(step);
                close();
              }}
            >
              Open
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function RenameDialog({ from }: { from: string }) {
  const editor = useEditor();
  const formId = useId();
  const [key, setKey] = useState(from);
  const [name, setName] = useState(() => stepOf(editor.store.getState(), from)?.name ?? "");
  const [failure, setFailure] = useState<string>();
  const [busy, setBusy] = useState(false);
  const [leftovers, setLeftovers] = useState<Leftover[]>();
  const to = key.trim();
  const refusal = useEditorState((state) => (to === from || busy ? undefined : keyRefusal(state.flow, to)));
  if (leftovers) return <Leftovers from={from} to={to} leftovers={leftovers} />;

  async function rename() {
    const { renameStep } = await import("@/lib/editor/rename/rename");
    const { flow, openKey } = editor.store.getState();
    const renamed = renameStep(flow, from, to, { name: name.trim() });
    const refused = editor.edit(() => renamed.flow, {
      select: [to],
      open: openKey === from ? to : openKey,
      renames: { from, to },
      quiet: true,
    });
    if (refused) throw new Error(refused);
    if (renamed.rewritten > 0) toast.success(`Rewrote ${plural(renamed.rewritten, "reference")} to ${from}`);
    if (renamed.leftovers.length > 0) setLeftovers(renamed.leftovers);
    else close();
  }

  function onSubmit(event: FormEvent) {
    event.preventDefault();
    if (refusal || busy) return;
    setBusy(true);
    rename().catch((error) => {
      setFailure(messageOf(error));
      setBusy(false);
    });
  }

  return (
    <Dialog
      open
      size="sm"
      onOpenChange={close}
      title="Rename step"
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button variant="primary" type="submit" form={formId} loading={busy} disabled={!!refusal}>
            Rename
          </Button>
        </>
      }
    >
      <form id={formId} onSubmit={onSubmit} className="space-y-4">
        <Field label="Key" error={refusal ?? failure} help="Templates and code that refer to it are rewritten.">
          <Input mono value={key} onChange={({ target }) => setKey(target.value)} />
        </Field>
        <Field label="Label" help="Any text. The canvas shows it in place of the key.">
          <Input value={name} placeholder="Optional" onChange={({ target }) => setName(target.value)} />
        </Field>
      </form>
    </Dialog>
  );
}
