import type { Features } from "../job";
import type { Prepared } from ".";
import { usesStaticData } from "./n8n";

const usesCollections = ({ reads, words }: Prepared) =>
  reads === "all" ? words.has("collections") : reads.some(([name]) => name === "collections");

/** Whether a script can have an effect outside. What such a script leaves unfinished or unhandled may be a lost write. */
export const mayCallOut = (script: Prepared, { features, tools }: { features: Features; tools: string[] }): boolean =>
  features.network === true ||
  tools.length > 0 ||
  usesCollections(script) ||
  script.words.has("runnel") ||
  usesStaticData(script.words);
