// What a trace and a moment come to on screen.
import type { Path } from "@/lib/flow/json";
import type { InlineValue } from "@/lib/script/job";
import { lineCounts, passesOf } from "@/lib/trace/lines";
import { siteOf, type StackFrame, type Trace } from "@/lib/trace/trace";

/** A line that ran many times. `pass` counts from 1, and is the one that the line shows. */
export interface LinePasses {
  line: number;
  count: number;
  pass?: number;
}

/** How many of these moments have come by this one. */
export const passAt = (passes: readonly number[], moment: number): number =>
  passes.findLastIndex((at) => at <= moment) + 1;

export function linePasses(trace: Trace, values: readonly InlineValue[], moment?: number): LinePasses[] {
  const shown = new Map(values.map((value) => [siteOf(trace, value.moment ?? -1)?.line, value]));
  const paused = siteOf(trace, moment ?? -1)?.line;
  const repeated = [...lineCounts(trace)].filter(([, count]) => count > 1);
  return repeated.map(([line, count]) => {
    if (line === paused) return { line, count, pass: passAt(passesOf(trace, line), moment ?? 0) || undefined };
    const value = shown.get(line);
    return { line, count, pass: value?.count === count ? value.pass : undefined };
  });
}

/** The variables that are parts of the input, from this frame outwards. A row of a list comes first. */
export function inputParts(stack: readonly StackFrame[]): { label: string; path: Path }[] {
  const parts = stack.flatMap(({ variables }) =>
    variables.flatMap(({ name, inputPath: path }) => (path && path.length > 1 ? [{ label: name, path }] : [])),
  );
  const isRow = ({ path }: { path: Path }) => typeof path.at(-1) === "number";
  return [...parts.filter(isRow), ...parts.filter((part) => !isRow(part))];
}

/** "line 3", or "lines 3–5 and 9". */
export function nameLines(lines: readonly number[]): string {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  const firsts = sorted.filter((line) => !sorted.includes(line - 1));
  const lasts = sorted.filter((line) => !sorted.includes(line + 1));
  const ranges = firsts.map((first, at) => (first === lasts[at] ? `${first}` : `${first}–${lasts[at]}`));
  return `${sorted.length === 1 ? "line" : "lines"} ${new Intl.ListFormat("en-GB").format(ranges)}`;
}
