import { inputCtxOf, setInputCtx, type EditorSession } from "@/lib/editor";
import type { Flow } from "@/lib/flow/schema";

/** The draft as it stands, saved or not. Replays bring their own input, and the Input ctx can be many megabytes. */
export function draftToSend(editor: EditorSession): Flow {
  const { flow } = editor.store.getState();
  return Object.keys(inputCtxOf(flow)).length > 0 ? setInputCtx(flow, undefined) : flow;
}
