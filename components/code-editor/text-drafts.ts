// Text that does not belong in the flow, such as broken JSON, is kept by this browser.
import { draftStorage } from "@/components/account/draft-storage";

/** What the browser's storage refused, being full or turned off. It lasts until the page is left. */
const inMemory = new Map<string, string | undefined>();
const storageKey = (id: string) => `text:${id}`;

export function readDraft(id: string | undefined): string | undefined {
  if (id === undefined) return undefined;
  try {
    return inMemory.get(id) ?? draftStorage.getItem(storageKey(id)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` forgets the draft. */
export function writeDraft(id: string | undefined, text: string | undefined) {
  if (id === undefined) return;
  inMemory.delete(id);
  try {
    draftStorage.removeItem(storageKey(id));
    if (text !== undefined) draftStorage.setItem(storageKey(id), text);
  } catch {
    inMemory.set(id, text);
  }
}

/** Forgets the drafts whose ids start with `prefix`, and returns their texts by the rest of their ids. */
export function takeDrafts(prefix: string): Map<string, string | undefined> {
  const ids = [...inMemory.keys()].filter((id) => id.startsWith(prefix));
  try {
    const stored = draftStorage.keys().filter((key) => key.startsWith(storageKey(prefix)));
    ids.push(...stored.map((key) => key.slice(storageKey("").length)));
  } catch {
    // With storage turned off, all drafts are in memory.
  }
  const taken = new Map(ids.map((id) => [id.slice(prefix.length), readDraft(id)]));
  for (const id of ids) writeDraft(id, undefined);
  return taken;
}
