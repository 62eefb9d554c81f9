import { diffArrays } from "diff";
import { momentsOf, siteOnLine } from "@/lib/trace/lines";
import { siteOf, stackAt, type Trace } from "@/lib/trace/trace";

/** Where a line of `before` stands in `after`. One that was changed or removed gives what took its place. */
export function followLine(before: string, after: string, line: number): number {
  let [old, now] = [1, 1];
  const changes = diffArrays(before.split(/\r\n?|\n/), after.split(/\r\n?|\n/));
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (!added && line < old + count) {
      const next = changes[index + 1];
      return now + (removed ? Math.min(line - old, next?.added ? next.count - 1 : 0) : line - old);
    }
    if (!added) old += count;
    if (!removed) now += count;
  }
  return now;
}

/** The site of `after` that stands for one of `before`: on the same line, the one with as many before it. */
function followSite(before: Trace, after: Trace, moment: number): number | undefined {
  const site = siteOf(before, moment);
  if (!site) return undefined;
  const line = followLine(before.code, after.code, site.line);
  const rank = before.sites.filter((other) => other.line === site.line && other.column < site.column).length;
  const onLine = [...after.sites.entries()].filter(([, other]) => other.line === line);
  onLine.sort(([, a], [, b]) => a.column - b.column);
  const following = after.sites.filter((other) => other.line > line).map((other) => other.line);
  return (onLine[rank] ?? onLine.at(-1))?.[0] ?? siteOnLine(after, line) ?? siteOnLine(after, Math.min(...following));
}

/** The moment of an edited script's trace that stands for one of the trace before: the same pass of the same statement. */
export function keepPlace(before: Trace, moment: number, after: Trace): number {
  for (const at of stackAt(before, moment)) {
    const pass = momentsOf(before, new Set([before.siteAt[at] ?? -1])).indexOf(at);
    const passes = momentsOf(after, new Set([followSite(before, after, at) ?? -1]));
    const kept = passes[pass] ?? passes.at(-1);
    if (kept !== undefined) return kept;
  }
  return after.thrownAt ?? Math.min(moment, after.length - 1);
}
