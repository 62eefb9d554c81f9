import type { Language } from "@/lib/script/job";
import { STYLES, type StyleId } from "@/lib/script/styles";

/** What a new code step holds: comments that list the names in scope, and a line that gives a value. */
export function starterCode(language: Language = "javascript", styleId: StyleId = "transform"): string {
  const style = STYLES[styleId];
  if (style.starter) return style.starter(language);
  const giving = style.gives(language);
  const names = Object.keys(style.names);
  const width = Math.max(...names.map((name) => name.length));
  const lines = [
    ...Object.entries(style.names).map(([name, { description }]) => `${name.padEnd(width)}  ${description}`),
    ...(style.spread ? ["Each of its entries is a top-level name too."] : []),
    giving.description,
  ];
  const comments = lines.map((line) => `${language === "python" ? "#" : "//"} ${line}`);
  return `${comments.join("\n")}\n\n${giving.write(style.passesThrough ? "last_output" : (names[0] as string))}\n`;
}

/** Whether replacing the code would lose nothing that a person wrote. */
export const isUntouched = (code: string, language: Language, style: StyleId): boolean =>
  ["", starterCode(language, style).trim()].includes(code.trim());
