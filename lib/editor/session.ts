import type { SizeLimits } from "@/lib/flow/limits";
import type { Client, SavedFlow } from "@/lib/sdk";
import { createEditor, type Editor } from "./editor";
import { createRuns, type Runs } from "./runs/runs";
import { createAutosave, type Autosave } from "./save/autosave";

/** An open flow: its document, its runs and its saving. */
export type EditorSession = Editor & Runs & Autosave;

export interface SessionOptions {
  saved: Pick<SavedFlow, "id" | "flow" | "revision">;
  client: Client;
  limits?: SizeLimits;
  /** A function, since merely reaching for the browser's storage can throw. */
  storage(): Storage;
  /** Shows why something was not done. */
  refuse(message: string): void;
}

export function createSession({ saved, client, limits, storage, refuse }: SessionOptions): EditorSession {
  const editor = createEditor(saved.id, saved.flow, refuse, limits);
  return { ...editor, ...createRuns(editor, client), ...createAutosave(editor, client, saved.revision, storage) };
}
