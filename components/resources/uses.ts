import type { Use } from "@/lib/sdk";

const LISTED = 8;
const inWords = new Intl.ListFormat("en-GB");

/** Such as "the flow Orders and the tool find". */
export function namesOfUses(uses: Use[]): string {
  const names = uses.slice(0, LISTED).map(({ kind, name }) => `the ${kind} ${name}`);
  return inWords.format(uses.length > LISTED ? [...names, `${uses.length - LISTED} more`] : names);
}
