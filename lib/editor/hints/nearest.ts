import { distance } from "fastest-levenshtein";

const MAX_NAME_CHARS = 100;
const plain = (name: string) =>
  name
    .slice(0, MAX_NAME_CHARS)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** The name that `wanted` is most likely a slip for, if any is near enough. Case and separators do not count. */
export function nearestName(wanted: string, names: Iterable<string>): string | undefined {
  let best: string | undefined;
  let allowed = wanted.length < 4 ? 1 : 2;
  for (const name of names) {
    const apart = distance(plain(wanted), plain(name));
    if (apart > allowed || apart >= wanted.length) continue;
    best = name;
    allowed = apart - 1;
  }
  return best;
}
