// A variable never hides a global, so under such a name it is reached only through the variable map.
import type { Language } from "@/lib/script/job";

const words = (text: string) => new Set(text.split(/\s+/));

const PYTHON = words(
  `abs all any bin bool bytes chr dict dir filter float format hash help hex id int iter len list map max min next
  object open ord pow print range round set slice sorted str sum super tuple type zip`,
);
const JAVASCRIPT = words(
  `atob btoa clearInterval clearTimeout console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape
  eval fetch globalThis isFinite isNaN parseFloat parseInt performance queueMicrotask setInterval setTimeout
  structuredClone undefined unescape`,
);
/** Globals on some runtimes, or with some grants. */
const SOMETIMES = words("arguments collections exports global helpers log module process require runnel self");

export const isBuiltIn = (name: string, language: Language): boolean =>
  (language === "python" ? PYTHON : JAVASCRIPT).has(name);

/** Whether a name may be a global. Classes and the like are many, and are known by how they start. */
export const isGlobalName = (name: string, language: Language): boolean =>
  isBuiltIn(name, language) || SOMETIMES.has(name) || /^[A-Z_$]/.test(name);
