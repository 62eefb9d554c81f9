import { z } from "zod";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";

/** The part of the browser's storage that drafts use. Each method may throw, when it is full or switched off. */
export interface DraftStorage extends Pick<Storage, "getItem" | "setItem" | "removeItem"> {
  keys(): string[];
}

/** Edits that the server has not confirmed. */
export interface Draft<Value> {
  value: Value;
  /** The revision that the edits started from. */
  revision: number;
  /** A save on that revision that was never answered. The server may have stored it. */
  unanswered?: Value;
}

/** How one kind of thing is kept. What is as in `saved` may be left out. There is no `saved` of a deleted one. */
export interface DraftFormat<Value> {
  kind: string;
  pack(value: Value, saved: Value): unknown;
  /** Throws when it cannot be read. */
  unpack(stored: unknown, saved?: Value): Value;
}

const storedSchema = z.object({
  at: z.number(),
  revision: z.int(),
  latest: z.unknown(),
  unanswered: z.unknown().optional(),
});

function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The drafts of one thing, or of all of a kind, newest first. One that another version wrote is left in place. */
export function findDrafts<Value>(storage: DraftStorage, format: DraftFormat<Value>, only?: string, saved?: Value) {
  const read = (key: string) => {
    const [kind, id = ""] = key.split(":");
    if (kind !== format.kind || (only ?? id) !== id) return undefined;
    const { at, revision, latest, unanswered } = storedSchema.parse(parseJson(storage.getItem(key) ?? "", Infinity));
    const draft: Draft<Value> = { revision, value: format.unpack(latest, saved) };
    if (unanswered) draft.unanswered = format.unpack(unanswered, saved);
    return { key, id, at, draft };
  };
  return (attempt(storage.keys) ?? []).flatMap((key) => attempt(() => read(key)) ?? []).sort((a, b) => b.at - a.at);
}

/** Each opening of a page writes under a name of its own, so two tabs never share a draft. */
export function createLocalDrafts<Value>(storage: DraftStorage, format: DraftFormat<Value>, id: string) {
  let name = `${format.kind}:${id}:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

  return {
    /** Takes over the newest draft that an earlier visit left. */
    recover(saved: Value): Draft<Value> | undefined {
      const [newest] = findDrafts(storage, format, id, saved);
      if (!newest) return undefined;
      const moved = attempt(() => {
        storage.setItem(name, storage.getItem(newest.key) as string);
        storage.removeItem(newest.key);
        return true;
      });
      if (!moved) name = newest.key;
      return newest.draft;
    },
    /** Returns whether the browser kept it. */
    write({ value, revision, unanswered }: Draft<Value>, saved: Value): boolean {
      const stored = {
        at: Date.now(),
        revision,
        latest: format.pack(value, saved),
        unanswered: unanswered && format.pack(unanswered, saved),
      };
      return attempt(() => (storage.setItem(name, stringifyJson(stored)), true)) ?? false;
    },
    clear: () => attempt(() => storage.removeItem(name)),
  };
}
