import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError, type Client } from "@/lib/sdk";
import type { Editor } from "../editor";
import type { Revision, SaveState } from "../state";
import { createLocalDrafts, slim } from "./local-drafts";

const SAVE_DELAY_MS = 600;
/** Someone who never pauses is still saved this often. */
const LONGEST_DELAY_MS = 10_000;
const RETRY_DELAY_MS = 2000;
const ANSWER_TIMEOUT_MS = 60_000;

export interface Autosave {
  /** Saves now. Rejects, with the reason, if the server does not then have every edit. */
  save(): Promise<void>;
  /** Writes unsaved edits to the browser's storage at once. Returns whether closing the page would lose nothing. */
  keepLocally(): boolean;
  /** Takes in what was saved elsewhere, unless there are edits here. Resolves to whether the flow changed. */
  refresh(): Promise<boolean>;
  /** Goes on with one side of a conflict, and saves the other as a new flow, which it returns. */
  resolveConflict(keep: "mine" | "theirs"): Promise<{ id: string; name: string }>;
  /** Brings back what an earlier visit left unsaved, and saves edits until the returned function is called. */
  startSaving(): () => void;
}

const mayPass = (error: unknown) =>
  !(error instanceof ApiError) || error.status === 0 || error.status === 429 || error.status >= 500;

export function createAutosave(
  { store, edit, takeIn, load }: Editor,
  client: Client,
  opened: number,
  storage: () => Storage,
): Autosave {
  const { flowId } = store.getState();
  const drafts = createLocalDrafts(storage, flowId, load);
  const current = () => store.getState().flow;
  const setSave = (save: SaveState) => store.setState({ save });
  let saved: Revision = { flow: current(), revision: opened };
  let unanswered: Flow | undefined;
  let saving: Promise<void> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let active = false;
  let dueAt = Infinity;

  const isClean = () => current() === saved.flow && !unanswered;

  function keepLocally(): boolean {
    if (!isClean()) return drafts.write({ flow: current(), revision: saved.revision, unanswered }, saved.flow);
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
    const flow = (unanswered ??= current());
    const options = { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) };
    try {
      const body = { ...slim(flow, saved.flow), revision: saved.revision, echo: false };
      saved = { flow, revision: (await client.flows.save(flowId, body, options)).revision };
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "STALE_REVISION") throw error;
      const theirs = await client.flows.get(flowId, options);
      const stored = [current(), flow].find((mine) => jsonEqual(load(mine) as Json, theirs.flow as Json));
      if (stored) saved = { flow: stored, revision: theirs.revision };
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
      setSave({ status, message: messageOf(error), keptLocally: keepLocally() });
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
    while (!isClean() && (unanswered || saved.flow !== wanted) && store.getState().save.status !== "conflict") {
      const resending = unanswered !== undefined;
      await (saving ??= saveOnce().finally(() => (saving = undefined)));
      if (!resending) break;
    }
    if (store.getState().save.status === "conflict") {
      keepLocally();
      throw new Error("This flow was changed somewhere else. Choose which version to go on with.");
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

  function adopt({ flow, revision }: Revision) {
    takeIn(flow);
    saved = { flow: current(), revision };
    drafts.clear();
    setSave({ status: "saved" });
  }

  return {
    save,
    keepLocally,
    async refresh() {
      const before = saved;
      if (!isClean()) return false;
      const theirs = await client.flows.get(flowId);
      if (!isClean() || saved !== before || theirs.revision <= saved.revision) return false;
      adopt(theirs);
      return true;
    },
    async resolveConflict(keep) {
      // Read again: the other side may have gone on since the conflict was found.
      const theirs = await client.flows.get(flowId);
      const other = keep === "mine" ? theirs.flow : current();
      const { id, name } = await client.flows.create({ ...other, name: `${other.name} (conflicting copy)` });
      if (keep === "theirs") adopt(theirs);
      else {
        saved = theirs;
        setSave({ status: "unsaved" });
        await save();
      }
      return { id, name };
    },
    startSaving() {
      active = true;
      const stop = store.subscribe((state, before) => void (state.flow === before.flow || onEdit()));
      const draft = isClean() ? drafts.recover(saved.flow) : undefined;
      if (draft) {
        ({ unanswered } = draft);
        saved = { ...saved, revision: draft.revision };
        edit(() => draft.flow);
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
