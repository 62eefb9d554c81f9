import type { Features } from "../job";
import type { Prepared } from ".";

/** Whether a script can have an effect outside. What such a script leaves unfinished or unhandled may be a lost write. */
export const mayCallOut = ({ words }: Prepared, { features, tools }: { features: Features; tools: string[] }) =>
  features.network === true || tools.length > 0 || words.has("collections") || words.has("runnel");
