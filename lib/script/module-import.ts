import type { Language } from "./job";

/** The line that imports a member of the `runnel` module. */
export const importLine = (member: string, language: Language): string =>
  language === "python" ? `from runnel import ${member}` : `import { ${member} } from "runnel";`;

const IMPORTS = {
  python: /^[ \t]*(from[ \t]+runnel\b|import\b.*\brunnel\b)/m,
  javascript: /\b(from|import\s*\(|require\s*\()\s*["'`]runnel["'`]/,
};

/** Judged by the text alone, so it serves only for advice. */
export const importsModule = (code: string, language: Language): boolean =>
  IMPORTS[language === "python" ? "python" : "javascript"].test(code);
