import type { DraftStorage } from "@/lib/editor/save/local-drafts";
import { useSignedIn } from "./session";

/** A page belongs to one account and one project for as long as it is open. */
function prefix(): string {
  const { user, project } = useSignedIn.getState();
  if (!user || !project) throw new Error("Nobody is signed in.");
  return `runnel.draft.${user.id}.${project.id}.`;
}

/** What this browser keeps for the person who is signed in. Whoever signs in next finds none of it. */
export const draftStorage: DraftStorage = {
  keys: () => Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix()) ? key.slice(prefix().length) : [])),
  getItem: (key) => localStorage.getItem(prefix() + key),
  setItem: (key, text) => localStorage.setItem(prefix() + key, text),
  removeItem: (key) => localStorage.removeItem(prefix() + key),
};
