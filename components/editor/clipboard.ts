import { useEffect } from "react";
import { copyText, toast, toastError } from "@/components/ui";
import { newStep, remove, selectedKeys, updateConfig, type EditorSession, type EditorState } from "@/lib/editor";
import { copyOf } from "@/lib/editor/clipboard/copy";
import { isCurl } from "@/lib/editor/curl/is-curl";
import { containerOf } from "@/lib/editor/graphs";
import { boundsOf, boxAround, canvasBox, noteBox } from "@/lib/editor/layout/geometry";
import { containerAt } from "@/lib/editor/layout/targets";
import { stringifyJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { FORMAT_VERSION, type Flow, type Position, type Step } from "@/lib/flow/schema";
import { useEditor } from "./editor-context";
import { readFlowFile } from "./flow-file";
import { placeOf } from "./key-place";
import { canvasView } from "./panels";
import { offerSecrets, readPastedCurl } from "./pasted-curl";

// Pasting parses code, and the parsers are large.
const loadPasting = () => import("@/lib/editor/clipboard/paste");

async function insert(editor: EditorSession, source: string | Flow, inside: string | null, position: Position) {
  const { paste, readPasted, workflowIn } = await loadPasting();
  const workflow = typeof source === "string" && workflowIn(source);
  if (workflow) return (await import("./pasted-workflow")).pasteWorkflow(editor, workflow, inside, position);
  const clip = typeof source === "string" ? readPasted(source) : source;
  const { flow, ids, remarks } = paste(editor.store.getState().flow, clip, inside, position);
  const refusal = editor.edit(() => flow, { select: ids, quiet: true });
  if (refusal) throw new Error(refusal);
  if (remarks.length > 0) toast.info("Pasted", { description: remarks.join("\n") });
  const [first = ""] = ids;
  if (ids.length === 1 && editor.store.getState().openKey !== null) editor.open(first);
  canvasView()?.reveal(first);
  return first;
}

export function dropFile(editor: EditorSession, file: File, position: Position): void {
  readFlowFile(file, DEFAULT_SIZE_LIMITS)
    .then((given) => insert(editor, stringifyJson(given), null, position))
    .catch((error) => toastError(`Nothing was added from ${file.name}`, error));
}

async function insertCurl(editor: EditorSession, text: string, inside: string | null, position: Position) {
  const { config, secrets, remarks } = await readPastedCurl(text);
  const steps = [newStep(editor.store.getState().flow, "http", config)];
  const key = await insert(editor, { runnel: FORMAT_VERSION, name: "", steps, edges: [] }, inside, position);
  if (remarks.length > 0) toast.info("Pasted", { description: remarks.join("\n") });
  offerSecrets(key, secrets);
}

const REQUEST_FIELDS = ["method", "url", "connection", "query", "headers", "bodyType", "body"];

/** The command takes the place of the step's request. */
async function fillFromCurl(editor: EditorSession, text: string, { key }: Step) {
  const { config, secrets, remarks } = await readPastedCurl(text);
  const cleared = Object.fromEntries(REQUEST_FIELDS.map((name) => [name, undefined]));
  const refusal = editor.edit((flow) => updateConfig(flow, key, { ...cleared, ...config }), { quiet: true });
  if (refusal) throw new Error(refusal);
  if (remarks.length > 0) toast.info("Pasted", { description: remarks.join("\n") });
  offerSecrets(key, secrets);
}

/** The open HTTP step, while one of its one-line fields has the focus. */
function requestBeingEdited({ placed, openKey }: EditorState): Step | undefined {
  const step = placed.get(openKey ?? "")?.step;
  return step?.kind === "http" && document.activeElement?.matches("#inspector input") ? step : undefined;
}

export function duplicateSelection(editor: EditorSession, state: EditorState): void {
  const clip = copyOf(state.flow, state.selected);
  if (!clip) return;
  const steps = selectedKeys(state).flatMap((key) => state.placed.get(key) ?? []);
  const [outermost] = steps.toSorted((a, b) => a.loops.length - b.loops.length);
  const position = boundsOf([...steps.map(canvasBox), ...(clip.notes ?? []).map(noteBox)]);
  insert(editor, clip, outermost ? containerOf(outermost) : null, position).catch((error) =>
    toastError("Nothing was duplicated", error),
  );
}

export function copySelection(_editor: EditorSession, { flow, selected }: EditorState): void {
  copyText(stringifyJson(copyOf(flow, selected), 2)).catch((error) => toastError("Could not copy", error));
}

/** Answers the page's clipboard events, which unlike `navigator.clipboard` also work on plain HTTP. */
export function useClipboard(): void {
  const editor = useEditor();
  useEffect(() => {
    // The event's own target follows the text caret, which may still be in a field that has lost the focus.
    const isOurs = () =>
      placeOf({ target: document.activeElement }) === "canvas" && !editor.store.getState().fullScreen;

    function onCopy(event: ClipboardEvent) {
      const { flow, selected } = editor.store.getState();
      const clip = isOurs() && !getSelection()?.toString() && copyOf(flow, selected);
      if (!clip) return;
      event.preventDefault();
      event.stopPropagation();
      event.clipboardData?.setData("text/plain", stringifyJson(clip, 2));
      if (event.type === "cut") editor.edit((current) => remove(current, selected));
    }

    function onPaste(event: ClipboardEvent) {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const state = editor.store.getState();
      const request = isCurl(text) && requestBeingEdited(state);
      const spot = isOurs() && canvasView()?.spot();
      if (!request && !spot) return;
      event.preventDefault();
      event.stopPropagation();
      const failed = (error: unknown) => toastError("Nothing was pasted", error);
      if (request) return void fillFromCurl(editor, text, request).catch(failed);
      const box = boxAround(spot as Position);
      (isCurl(text) ? insertCurl : insert)(editor, text, containerAt(state.placed, box), box).catch(failed);
    }

    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    document.addEventListener("copy", onCopy, options);
    document.addEventListener("cut", onCopy, options);
    document.addEventListener("paste", onPaste, options);
    return () => listening.abort();
  }, [editor]);
}
