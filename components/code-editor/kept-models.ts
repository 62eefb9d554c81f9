import type { Model } from "./load-monaco";

const MAX_KEPT = 50;
const kept = new Set<Model>();

/** Keeps a model, and so its undo stack, after its editor closes. The one unused for longest makes room. */
export function keepModel(model: Model) {
  kept.delete(model);
  kept.add(model);
  const oldest = kept.size > MAX_KEPT && [...kept].find((one) => !one.isAttachedToEditor());
  if (oldest && kept.delete(oldest)) oldest.dispose();
}
