"use client";

import { Eraser, Pencil, Undo2, Upload } from "lucide-react";
import { useMemo, useRef, useState, type DragEvent } from "react";
import { api } from "@/components/account/api";
import { ForEditors } from "@/components/account/use-role";
import { JsonEditor, UndoScope, writeDraft } from "@/components/code-editor";
import { DataView } from "@/components/data-view";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, Notice, RelativeTime, toast, toastError } from "@/components/ui";
import { inputCtxOf, setInputCtx, updateStep } from "@/lib/editor";
import { shortText } from "@/lib/editor/shapes/describe";
import { interpretCtx, readInputFile, UnclearCtxError } from "@/lib/editor/step-test/input-ctx";
import { isTrigger, triggerOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import type { RunDetail } from "@/lib/sdk";
import { CaptureButton } from "./capture-button";
import { useTesting, useTestingState } from "./use-testing";

// Above this, reading all the text again at each key would be felt, so it opens as a tree.
const MAX_TEXT_CHARS = 200_000;
const PLACEHOLDER = 'Paste a JSON payload, or write {"input": …, "event": …, "state": …}';

function RecordedCtx({ recording }: { recording: RunDetail }) {
  const editor = useEditor();
  const testing = useTesting();
  function keep() {
    if (!editor.edit((flow) => setInputCtx(flow, recording.ctx))) void testing.setMode("previous");
  }
  const action = (
    <Button size="sm" onClick={keep}>
      Use as the Input ctx
    </Button>
  );
  return (
    <div className="flex h-full flex-col">
      <Notice tone="info" className="shrink-0 rounded-none py-1" action={action}>
        The step is tested on the input of the run from <RelativeTime at={recording.createdAt} />.
      </Notice>
      <DataView label="Input ctx" value={recording.ctx as Json} className="flex-1" />
    </div>
  );
}

export function InputCtxTab({ step }: { step: Step }) {
  const recording = useTestingState((state) => state.recording);
  const isAlone = useTestingState((state) => state.mode === "node" && !isTrigger(step));
  const triggerEdition = useEditorState(({ flow, identities }) => identities.get(triggerOf(flow)?.key ?? "")?.edition);
  if (recording) return <RecordedCtx recording={recording} />;
  if (isAlone) return <SavedCtx key="own" owner={step} />;
  return (
    <UndoScope value={triggerEdition ?? 0}>
      <SavedCtx />
    </UndoScope>
  );
}

/** The Input ctx that all steps share, or with `owner` that step's own for Node mode, which starts as the shared one. */
function SavedCtx({ owner }: { owner?: Step }) {
  const editor = useEditor();
  const draftId = useEditorState(({ flowId }) => (owner ? `${flowId}/${owner.key}/input-ctx` : `${flowId}.input-ctx`));
  const ctx = useEditorState((state) => owner?.sample ?? inputCtxOf(state.flow)) as Json & InputCtx;
  const picker = useRef<HTMLInputElement>(null);
  const [wantsText, setWantsText] = useState(false);
  const [loads, setLoads] = useState(0);
  const isLarge = useMemo(() => shortText(ctx, MAX_TEXT_CHARS).length >= MAX_TEXT_CHARS, [ctx]);
  const isEmpty = Object.keys(ctx).length === 0;

  const withCtx = (next: InputCtx | undefined) => (flow: Flow) =>
    owner ? updateStep(flow, owner.key, { sample: next }) : setInputCtx(flow, next);
  // A step with no sample of its own has the shared one, so an empty one is written out.
  const empty = owner && {};

  /** Replaces the text too, even when it is broken and the value is the same. */
  function load(next: InputCtx | undefined) {
    const trigger = triggerOf(editor.store.getState().flow);
    const hiding = next && !owner && trigger?.pinned && trigger.key;
    const unpin = (flow: Flow) => (hiding ? updateStep(flow, hiding, { pinned: undefined }) : flow);
    if (editor.edit((flow) => withCtx(next)(unpin(flow)))) return;
    if (hiding) toast(`Unpinned ${hiding}`, { description: "Its pin would hide this input. Undo brings both back." });
    writeDraft(draftId, undefined);
    setLoads((count) => count + 1);
  }

  function loadFile(file: File | undefined) {
    if (!file) return;
    readInputFile(file, editor.store.getState().flow, ctx, api).then(load, (error: unknown) => {
      if (!(error instanceof UnclearCtxError)) return toastError(`${file.name} could not be read`, error);
      const { label, value } = error.fix;
      toast.error(`${file.name} was not used`, {
        description: error.message,
        action: { label, onClick: () => load(value) },
      });
    });
  }

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") loadFile(event.dataTransfer.files[0]);
  }

  const type = (value: Json | undefined) =>
    editor.edit(withCtx((value as InputCtx | undefined) ?? empty), { coalesce: draftId });

  return (
    <div className="flex h-full flex-col" onDragOverCapture={onDrag} onDropCapture={onDrag}>
      <div className="flex h-8 shrink-0 items-center gap-0.5 pr-1.5 pl-3">
        <span className="mr-auto truncate text-2xs text-faint">
          {!owner
            ? "Sample data for all steps."
            : owner.sample
              ? "For this step alone."
              : "Edits here are for this step alone."}{" "}
          A bare payload becomes <code className="font-mono">input</code>.
        </span>
        {isLarge && !wantsText && (
          <Button size="sm" variant="ghost" icon={<Pencil />} onClick={() => setWantsText(true)}>
            Edit
          </Button>
        )}
        <ForEditors>
          {owner?.sample && (
            <Button size="sm" variant="ghost" icon={<Undo2 />} onClick={() => load(undefined)}>
              Use the flow&apos;s
            </Button>
          )}
          <CaptureButton onCaptured={load} />
          <Button size="sm" variant="ghost" icon={<Upload />} onClick={() => picker.current?.click()}>
            File
          </Button>
          <Button size="sm" variant="ghost" icon={<Eraser />} disabled={isEmpty} onClick={() => load(empty)}>
            Clear
          </Button>
        </ForEditors>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            loadFile(target.files?.[0]);
            target.value = "";
          }}
        />
      </div>
      <div className="min-h-0 flex-1">
        {isLarge && !wantsText ? (
          <DataView label="Input ctx" value={ctx} />
        ) : (
          <JsonEditor
            key={loads}
            label="Input ctx"
            draftId={draftId}
            placeholder={PLACEHOLDER}
            value={isEmpty ? undefined : ctx}
            interpret={interpretCtx as (typed: Json) => Json}
            onChange={type}
          />
        )}
      </div>
    </div>
  );
}
