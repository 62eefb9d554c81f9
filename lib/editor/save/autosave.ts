// The saving of an open flow or script: soon after each edit, kept in the browser until it is confirmed, over nobody's work.
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { createLocalDrafts, type DraftFormat, type DraftStorage } from "./local-drafts";

const SAVE_DELAY_MS = 600;
/** Someone who never pauses is still saved this often. */
const LONGEST_DELAY_MS = 10_000;
const RETRY_DELAY_MS = 2000;
const ANSWER_TIMEOUT_MS = 60_000;

export interface Revision<Value> {
  value: Value;
  revision: number;
}

export type SaveState<Value> =
  | { status: "saved" | "unsaved" | "saving" }
  /** `keptLocally` is false when the browser's storage failed too. `gone`: it has been deleted. */
  | { status: "offline" | "refused"; message: string; keptLocally: boolean; gone: boolean }
  | { status: "conflict"; theirs: Revision<Value> };

/** The thing that is open. An edit makes `current` another object. */
export interface Saved<Value> {
  id: string;
  /** That of `current`, when it was opened. */
  revision: number;
  storage: DraftStorage;
  format: DraftFormat<Value>;
  store: {
    getState(): { save: SaveState<Value> };
    setState(state: { save: SaveState<Value> }): void;
    subscribe(listener: () => void): () => void;
  };
  current(): Value;
  /** Shows what someone else saved. */
  takeIn(value: Value): void;
  /** Shows the edits of an earlier visit. */
  bringBack(value: Value): void;
  isSame(mine: Value, theirs: Value): boolean;
  read(signal?: AbortSignal): Promise<Revision<Value>>;
  /** Rejects with `STALE_REVISION` unless `over` is the latest. */
  write(value: Value, over: Revision<Value>, signal: AbortSignal): Promise<{ revision: number }>;
}

export interface Autosave<Value> {
  /** Saves now. Rejects, with the reason, if the server does not then have every edit. */
  save(): Promise<void>;
  /** Writes unsaved edits to the browser's storage at once. Returns whether closing the page would lose nothing. */
  keepLocally(): boolean;
  /** Takes in what was saved elsewhere, unless there are edits here. Resolves to whether anything changed. */
  refresh(): Promise<boolean>;
  /** Shows this in place of the edits. */
  adopt(theirs: Revision<Value>): void;
  /** Saves the edits over this. */
  overwrite(theirs: Revision<Value>): Promise<void>;
  /** Brings back what an earlier visit left unsaved, and saves edits until the returned function is called. */
  startSaving(): () => void;
}

const mayPass = (error: unknown) =>
  !(error instanceof ApiError) || error.status === 0 || error.status === 429 || error.status >= 500;

export function createAutosave<Value>(open: Saved<Value>): Autosave<Value> {
  const { store, current, format } = open;
  const drafts = createLocalDrafts(open.storage, format, open.id);
  const setSave = (save: SaveState<Value>) => store.setState({ save });
  let saved: Revision<Value> = { value: current(), revision: open.revision };
  let unanswered: Value | undefined;
  let saving: Promise<void> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let active = false;
  let dueAt = Infinity;

  const isClean = () => current() === saved.value && !unanswered;

  function keepLocally(): boolean {
    if (!isClean()) return drafts.write({ value: current(), revision: saved.revision, unanswered }, saved.value);
    drafts.clear();
    return true;
  }

  function schedule(delayMs: number) {
    clearTimeout(timer);
    // A failure shows in the save state.
    if (active) timer = setTimeout(() => save().catch(() => undefined), delayMs);
  }

  /** A save that got no answer is sent again as it was, so that a 409 can be told from someone else's work. */
  async function send(): Promise<void> {
    const value = (unanswered ??= current());
    const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
    try {
      saved = { value, revision: (await open.write(value, saved, signal)).revision };
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "STALE_REVISION") throw error;
      const theirs = await open.read(signal);
      const stored = [current(), value].find((mine) => open.isSame(mine, theirs.value));
      if (stored) saved = { value: stored, revision: theirs.revision };
      else setSave({ status: "conflict", theirs });
    }
    unanswered = undefined;
  }

  async function saveOnce(): Promise<void> {
    if (store.getState().save.status === "unsaved") setSave({ status: "saving" });
    // Kept first, in case the browser dies while the request is out.
    unanswered ??= current();
    keepLocally();
    try {
      await send();
    } catch (error) {
      const status = mayPass(error) ? "offline" : "refused";
      if (status === "offline") schedule(RETRY_DELAY_MS);
      else unanswered = undefined;
      const gone = error instanceof ApiError && error.status === 404;
      setSave({ status, message: messageOf(error), keptLocally: keepLocally(), gone });
      throw error;
    }
    keepLocally();
    if (store.getState().save.status !== "conflict") setSave({ status: isClean() ? "saved" : "unsaved" });
  }

  async function save(): Promise<void> {
    clearTimeout(timer);
    dueAt = Infinity;
    // Edits made meanwhile have a timer of their own, so someone who keeps typing does not keep this loop going.
    const wanted = current();
    while (saving) await saving;
    while (!isClean() && (unanswered || saved.value !== wanted) && store.getState().save.status !== "conflict") {
      const resending = unanswered !== undefined;
      await (saving ??= saveOnce().finally(() => (saving = undefined)));
      if (!resending) break;
    }
    if (store.getState().save.status === "conflict") {
      keepLocally();
      throw new Error(`This ${format.kind} was changed somewhere else. Choose which version to go on with.`);
    }
    if (isClean()) {
      drafts.clear();
      setSave({ status: "saved" });
    }
  }

  function onEdit() {
    if (store.getState().save.status === "saved") setSave({ status: "unsaved" });
    dueAt = Math.min(dueAt, Date.now() + LONGEST_DELAY_MS);
    schedule(Math.min(SAVE_DELAY_MS, dueAt - Date.now()));
  }

  function adopt({ value, revision }: Revision<Value>) {
    open.takeIn(value);
    saved = { value: current(), revision };
    unanswered = undefined;
    drafts.clear();
    setSave({ status: "saved" });
  }

  return {
    save,
    keepLocally,
    async refresh() {
      const before = saved;
      if (!isClean()) return false;
      const theirs = await open.read();
      if (!isClean() || saved !== before || theirs.revision <= saved.revision) return false;
      adopt(theirs);
      return true;
    },
    adopt,
    overwrite(theirs) {
      saved = theirs;
      setSave({ status: "unsaved" });
      return save();
    },
    startSaving() {
      active = true;
      let seen = current();
      const stop = store.subscribe(() => {
        if (seen === current()) return;
        seen = current();
        onEdit();
      });
      const draft = isClean() ? drafts.recover(saved.value) : undefined;
      if (draft) {
        ({ unanswered } = draft);
        saved = { ...saved, revision: draft.revision };
        open.bringBack(draft.value);
      }
      if (!isClean()) schedule(0);
      return () => {
        active = false;
        stop();
        keepLocally();
        save().catch(() => undefined);
      };
    },
  };
}
