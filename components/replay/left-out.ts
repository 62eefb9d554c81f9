/** Ends a headline that would otherwise claim too much. */
export function apartFrom(ignored: string[]): string {
  const paths = [...new Set(ignored)];
  if (paths.length === 0) return "";
  const more = paths.length > 2 ? ` and ${paths.length - 2} more` : "";
  return `, ignoring ${paths.slice(0, 2).join(", ")}${more}`;
}
