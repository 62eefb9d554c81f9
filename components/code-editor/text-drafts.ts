// Text that does not belong in the flow, such as broken JSON, is kept by this browser.

const inMemory = new Map<string, string | undefined>();
const storageKey = (id: string) => `runnel.draft.${id}`;

export function readDraft(id: string | undefined): string | undefined {
  if (id === undefined) return undefined;
  if (inMemory.has(id)) return inMemory.get(id);
  return localStorage.getItem(storageKey(id)) ?? undefined;
}

/** `undefined` forgets the draft. */
export function writeDraft(id: string | undefined, text: string | undefined) {
  if (id === undefined) return;
  inMemory.delete(id);
  localStorage.removeItem(storageKey(id));
  if (text === undefined) return;
  try {
    localStorage.setItem(storageKey(id), text);
  } catch {
    // Too large for the browser's storage, so it lasts only until the page is left.
    inMemory.set(id, text);
  }
}
