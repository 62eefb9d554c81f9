import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../base/installation";

/** The code blocks in one language on a page of the manual, as one text. */
export function examplesIn(page: string, language: string): string {
  const text = readFileSync(join(PACKAGE_ROOT, "docs", page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code).join("");
}
