import { createStore } from "zustand/vanilla";
import { createAutosave, type SaveState } from "@/lib/editor/save/autosave";
import type { DraftFormat, DraftStorage } from "@/lib/editor/save/local-drafts";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Client, Script, ScriptSettings } from "@/lib/sdk";

export const settingsOf = ({ id, createdAt, updatedAt, revision, ...settings }: Script): ScriptSettings => settings;

/** Not checked: a draft may hold what the server refuses, such as an empty name. */
export const SCRIPT_DRAFTS: DraftFormat<ScriptSettings> = {
  kind: "script",
  pack: (values) => values,
  unpack: (stored) => stored as ScriptSettings,
};

/** An open script that saves itself. */
export function createScriptDraft(
  opened: Script,
  calls: Pick<Client["automate"]["scripts"], "get" | "update">,
  storage: DraftStorage,
) {
  const { id, revision } = opened;
  const store = createStore<{ values: ScriptSettings; save: SaveState<ScriptSettings> }>(() => ({
    values: settingsOf(opened),
    save: { status: "saved" },
  }));
  const current = () => store.getState().values;
  const show = (values: ScriptSettings) => store.setState({ values });
  const read = (signal?: AbortSignal) =>
    calls.get(id, { signal }).then((script) => ({ value: settingsOf(script), revision: script.revision }));

  const saving = createAutosave<ScriptSettings>({
    id,
    revision,
    storage,
    format: SCRIPT_DRAFTS,
    store,
    current,
    takeIn: show,
    bringBack: show,
    isSame: (mine, theirs) => jsonEqual({ ...mine, name: mine.name.trim() } as Json, theirs as Json),
    read,
    write: (values, { revision }, signal) => calls.update(id, { ...values, revision }, { signal }),
  });

  return {
    ...saving,
    store,
    edit: (changes: Partial<ScriptSettings>) => show({ ...current(), ...changes }),
    discard: async () => saving.adopt(await read()),
    /** For a script that is gone, whose edits are wanted no more. */
    forget: () => saving.adopt({ value: current(), revision }),
  };
}

export type ScriptDraft = ReturnType<typeof createScriptDraft>;
