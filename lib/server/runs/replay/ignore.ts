import { formatPath, type Path } from "@/lib/flow/json";
import type { JsonChange } from "@/lib/flow/json-changes";

const partsOf = (path: Path): string[] => path.map((key, at) => formatPath(at ? ["_", key] : [key]).slice(at ? 1 : 0));

/** A path is ignored with all that is under it, but must still be there. It gives either every index or none. */
export function isIgnored({ path, before, after }: JsonChange, ignored: ReadonlySet<string>): boolean {
  if (ignored.size === 0) return false;
  const exact = partsOf(before === undefined || after === undefined ? path.slice(0, -1) : path);
  return [exact, exact.map((part, at) => (typeof path[at] === "number" ? "[*]" : part))].some((parts) => {
    let prefix = "";
    return parts.some((part) => ignored.has((prefix += part)));
  });
}
