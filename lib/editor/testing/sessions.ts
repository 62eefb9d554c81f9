import { createSession } from "../session";

/** The part of the browser's storage that drafts use. */
export function memoryStorage() {
  const items = new Map();
  return {
    items,
    get length() {
      return items.size;
    },
    keys: () => [...items.keys()],
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  };
}

/** Opens a stored flow as a browser tab would. */
export async function openTab(client, id, storage = memoryStorage()) {
  const refusals = [];
  const editor = createSession({
    saved: await client.flows.get(id),
    client,
    storage,
    refuse: (message) => refusals.push(message),
  });
  return { ...editor, refusals, storage, state: editor.store.getState };
}
