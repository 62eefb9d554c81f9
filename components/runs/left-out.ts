/** Ends a headline that would otherwise claim too much. A step's result mostly repeats what a request or the output holds. */
export function apartFrom(ignored: string[]): string {
  const all = [...new Set(ignored)];
  const outward = all.filter((path) => !path.startsWith("steps."));
  const paths = outward.length > 0 ? outward : all;
  if (paths.length === 0) return "";
  const more = paths.length > 2 ? ` and ${paths.length - 2} more` : "";
  return `, leaving out what varies in ${paths.slice(0, 2).join(", ")}${more}`;
}
