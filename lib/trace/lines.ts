// A trace, line by line.
import type { InlineValue } from "@/lib/script/job";
import { depthAt, siteOf, type Trace } from "./trace";

/** How often each line that starts a site ran. A line with 0 was not reached, and one that is absent has no code. */
export function lineCounts({ sites, counts }: Trace): Map<number, number> {
  const lines = new Map<number, number>();
  for (const [site, { line, isPattern }] of sites.entries())
    if (!isPattern || counts[site]) lines.set(line, Math.max(lines.get(line) ?? 0, counts[site] ?? 0));
  return lines;
}

export function momentsOf({ siteAt, length }: Trace, sites: ReadonlySet<number>): number[] {
  const moments = [];
  if (sites.size > 0) for (let at = 0; at < length; at++) if (sites.has(siteAt[at] ?? -1)) moments.push(at);
  return moments;
}

/** The site that stands for a line: of those that start on it, or else reach over it, the one that ran most. */
export function siteOnLine({ sites, counts }: Trace, line: number): number | undefined {
  const over = [...sites.entries()].filter(([, site]) => !site.isPattern && site.line <= line && line <= site.endLine);
  const nearest = Math.max(...over.map(([, site]) => site.line));
  return over
    .filter(([, site]) => site.line === nearest)
    .sort(([a, first], [b, second]) => (counts[b] ?? 0) - (counts[a] ?? 0) || first.column - second.column)[0]?.[0];
}

/** The moment of each pass of a line. */
export const passesOf = (trace: Trace, line: number): number[] =>
  momentsOf(trace, new Set([siteOnLine(trace, line) ?? -1]));

/** Each site's latest moment up to this one. Within a call, what other calls of its function did is left out. */
export function latestMoments(trace: Trace, moment: number, stack: readonly number[]): number[] {
  const { siteAt, frameAt, sites } = trace;
  const latest = new Int32Array(sites.length).fill(-1);
  const open = new Map(stack.toReversed().map((at) => [siteOf(trace, at)?.function, frameAt[at]]));
  const frameFor = sites.map((site) => open.get(site.function));
  for (let at = 0; at <= moment; at++) {
    const site = siteAt[at] ?? 0;
    if (frameFor[site] === undefined || frameFor[site] === frameAt[at]) latest[site] = at;
  }
  return [...latest].filter((at) => at >= 0).sort((a, b) => a - b);
}

/** One value for each line: that of `current`, or else of the outermost call, and the latest of those. */
export function toInlineValues(trace: Trace, texts: ReadonlyMap<number, string>, current = -1): InlineValue[] {
  const rank = (moment: number) => (moment === current ? -1 : depthAt(trace, moment));
  const passes = new Int32Array(trace.sites.length);
  const lines = new Map<number, InlineValue>();
  let counted = 0;
  for (const [moment, text] of [...texts].sort(([a], [b]) => a - b)) {
    const line = siteOf(trace, moment)?.endLine;
    if (line === undefined) continue;
    for (const passed of trace.siteAt.subarray(counted, moment + 1)) passes[passed] = (passes[passed] ?? 0) + 1;
    counted = moment + 1;
    const site = trace.siteAt[moment] ?? 0;
    const other = lines.get(line);
    if (!other || rank(moment) <= rank(other.moment))
      lines.set(line, { line, text, moment, pass: passes[site] ?? 1, count: trace.counts[site] ?? 1 });
  }
  return [...lines.values()].sort((a, b) => a.line - b.line);
}
