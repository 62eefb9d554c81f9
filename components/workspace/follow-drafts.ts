import { takeDrafts, writeDraft } from "@/components/code-editor/text-drafts";
import type { Editor } from "@/lib/editor";
import { createKeyFollower } from "@/lib/editor/history/identities";

/** Keeps the drafts that this browser holds under `FLOW/KEY/` with their steps, until the returned function is called. */
export function followDrafts({ store }: Editor): () => void {
  const follow = createKeyFollower<ReturnType<typeof takeDrafts>>();
  return store.subscribe(({ flowId, identities }, before) => {
    if (identities === before.identities) return;
    follow(before.identities, identities, {
      take: (key) => takeDrafts(`${flowId}/${key}/`),
      put: (key, drafts) => drafts.forEach((text, name) => writeDraft(`${flowId}/${key}/${name}`, text)),
    });
  });
}
