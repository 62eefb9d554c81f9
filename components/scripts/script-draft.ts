import { createStore } from "zustand/vanilla";
import { readDraft, writeDraft } from "@/components/code-editor/text-drafts";
import { jsonEqual } from "@/lib/flow/json";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError, type Client, type Script, type ScriptSettings } from "@/lib/sdk";

const SAVE_DELAY_MS = 600;
const RETRY_DELAY_MS = 5000;

export const settingsOf = ({ id, createdAt, updatedAt, revision, ...settings }: Script): ScriptSettings => settings;

interface Draft {
  values: ScriptSettings;
  /** That of the saved script which the values started from. */
  revision: number;
}

interface DraftState extends Draft {
  isSaved: boolean;
  /** Why the last save failed. */
  failure?: string;
  /** What someone else saved in the meantime. Nothing is saved until the person has chosen. */
  theirs?: Script;
}

/** An open script that saves itself. The browser keeps each edit until the server has it. */
export function createScriptDraft(saved: Script, calls: Pick<Client["automate"]["scripts"], "get" | "update">) {
  const keptAs = `script/${saved.id}`;
  let kept = readDraft(keptAs);
  const first = kept ? (JSON.parse(kept) as Draft) : { values: settingsOf(saved), revision: saved.revision };
  const store = createStore<DraftState>(() => ({ ...first, isSaved: !kept }));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let saving = Promise.resolve();

  function keep() {
    const { values, revision, isSaved } = store.getState();
    // Another tab's unsaved edits may have taken the place of this one's.
    if (isSaved && readDraft(keptAs) !== kept) return;
    kept = isSaved ? undefined : JSON.stringify({ values, revision });
    writeDraft(keptAs, kept);
  }
  store.subscribe(keep);

  function saveIn(delayMs: number) {
    clearTimeout(timer);
    timer = setTimeout(save, delayMs);
  }

  async function send() {
    const { values, revision, isSaved, theirs } = store.getState();
    if (isSaved || theirs) return;
    const settle = (stored: Script) =>
      store.setState((now) => ({ revision: stored.revision, isSaved: now.values === values, failure: undefined }));
    try {
      settle(await calls.update(saved.id, { ...values, revision }));
    } catch (error) {
      const stored = error instanceof ApiError && error.code === "STALE_REVISION" && (await calls.get(saved.id));
      if (!stored) throw error;
      // They are the same when a save arrived and its answer did not.
      if (jsonEqual(settingsOf(stored), values)) settle(stored);
      else store.setState({ theirs: stored, failure: undefined });
    }
  }

  /** Resolves when the attempt has ended, however it went. */
  function save(): Promise<void> {
    clearTimeout(timer);
    saving = saving.then(send).catch((error: unknown) => {
      store.setState({ failure: messageOf(error) });
      if (error instanceof ApiError && (error.status === 0 || error.status >= 500)) saveIn(RETRY_DELAY_MS);
    });
    return saving;
  }

  const adopt = (script: Script) =>
    store.setState({ values: settingsOf(script), revision: script.revision, isSaved: true }, true);

  return {
    store,
    save,
    keep,
    stopRetrying: () => clearTimeout(timer),
    discard: async () => adopt(await calls.get(saved.id)),
    /** Shows this script in place of the edits. */
    adopt,
    edit(changes: Partial<ScriptSettings>) {
      store.setState(({ values }) => ({ values: { ...values, ...changes }, isSaved: false }));
      saveIn(SAVE_DELAY_MS);
    },
    /** Saves the edits over this script. */
    overwrite({ revision }: Script) {
      store.setState({ revision, theirs: undefined });
      return save();
    },
  };
}

export type ScriptDraft = ReturnType<typeof createScriptDraft>;
