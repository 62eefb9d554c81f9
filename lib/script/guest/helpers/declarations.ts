/** The helpers that every JavaScript style has, with the bundle that holds each. */
export const HELPERS = [
  {
    name: "slugify",
    part: "helper-text",
    signature: "(text: string): string",
    summary: "Lower case, with punctuation dropped and words joined by hyphens.",
  },
  {
    name: "extractEmails",
    part: "helper-text",
    signature: "(text: string): string[]",
    summary: "The email addresses in a text, in order.",
  },
  {
    name: "html2markdown",
    part: "helper-markdown",
    signature: "(html: string): string",
    summary: "Turns HTML into Markdown.",
  },
  {
    name: "formatDate",
    part: "helper-date",
    signature: "(date: Date | string | number, pattern?: string): string",
    summary: "Formats a date in UTC by a date-fns pattern, which is `yyyy-MM-dd` unless given.",
  },
] as const;

/** TypeScript declarations of `helpers` and, with `globals`, of each helper by its own name. */
export function declareHelpers({ globals = false }: { globals?: boolean } = {}): string {
  const declare = (keywords: string) =>
    HELPERS.map(({ name, signature, summary }) => `/** ${summary} */\n${keywords}${name}${signature};\n`).join("");
  return `declare const helpers: {\n${declare("")}};\n${globals ? declare("declare function ") : ""}`;
}
