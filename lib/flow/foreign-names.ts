const IN_PLACE_OF = new Map([
  ["$json", "last_output"],
  ["$input", "last_output"],
  ["$", "steps.KEY"],
  ["$node", "steps.KEY"],
  ["$vars", "vars"],
  ["$today", '$now.startOf("day")'],
]);

/** What to write in a field for one of the names of n8n's expressions. */
export function foreignNameHint(name: string): string | undefined {
  const ours = IN_PLACE_OF.get(name);
  return ours && `${name} is n8n's name. In a field, write ${ours}.`;
}
