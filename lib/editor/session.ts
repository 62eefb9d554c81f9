import type { SizeLimits } from "@/lib/flow/limits";
import type { Client, SavedFlow } from "@/lib/sdk";
import { createEditor, type Editor } from "./editor";
import { createRuns, type Runs } from "./runs/runs";
import { createFlowSaving, type FlowSaving } from "./save/flow-saving";
import type { DraftStorage } from "./save/local-drafts";

/** An open flow: its document, its runs and its saving. */
export type EditorSession = Editor & Runs & FlowSaving;

export interface SessionOptions {
  saved: Pick<SavedFlow, "id" | "flow" | "revision">;
  client: Client;
  limits?: SizeLimits;
  readOnly?: boolean;
  storage: DraftStorage;
  /** Shows why something was not done. */
  refuse(message: string): void;
}

const READ_ONLY = "A viewer can read and preview a flow, but cannot change or run it.";

export function createSession({ saved, client, limits, readOnly, storage, refuse }: SessionOptions): EditorSession {
  const editor = createEditor(saved.id, saved.flow, refuse, limits);
  const session = {
    ...editor,
    ...createRuns(editor, client),
    ...createFlowSaving(editor, client, saved.revision, storage),
  };
  if (!readOnly) return session;
  editor.store.setState({ readOnly });
  return {
    ...session,
    edit(_change, options) {
      if (!options?.quiet) refuse(READ_ONLY);
      return READ_ONLY;
    },
    undo: () => refuse(READ_ONLY),
    run: async () => refuse(READ_ONLY),
    startSaving: () => () => undefined,
  };
}
