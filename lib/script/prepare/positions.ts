import { LEAST_UPPER_BOUND, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** JavaScript made from what the user wrote, and the way back. */
export interface Translation {
  code: string;
  toOriginal(position: Position): Position | undefined;
}

export function traceBack(map: TraceMap, { line, column }: Position): Position | undefined {
  const needle = { line: Math.max(line, 1), column: Math.max(column - 1, 0) };
  let found = originalPositionFor(map, needle);
  // Text inserted at the start of a line belongs to what follows it.
  if (found.line === null) found = originalPositionFor(map, { ...needle, bias: LEAST_UPPER_BOUND });
  return found.line === null ? undefined : { line: found.line, column: found.column + 1 };
}

export type Place = (offset: number) => Position | undefined;

/** Finds where an offset into the translated code stands in the user's source. */
export function placer({ code, toOriginal }: Translation): Place {
  const starts = [0];
  for (let at = code.indexOf("\n"); at !== -1; at = code.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return toOriginal({ line: low + 1, column: offset - (starts[low] ?? 0) + 1 });
  };
}
