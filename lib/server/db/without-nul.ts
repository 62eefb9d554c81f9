/**
 * PostgreSQL's text cannot hold NUL, and SQLite's driver ends a text there. Users' JSON has it as an escape, so only
 * names and the like are touched.
 */
export const withoutNul = (value: unknown) =>
  typeof value === "string" && value.includes("\0") ? value.replaceAll("\0", "\uFFFD") : value;
