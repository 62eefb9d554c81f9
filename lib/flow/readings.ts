// What a script took from time and chance. With its input and its calls' answers, that decides all that it does.
import type { z } from "zod";
import type { readingsSchema } from "./readings-schema";

/** How long each list may be on its way to the journal, and in a step's record. */
export const MAX_READINGS = 20_000;
export const MAX_RECORDED_READINGS = 2000;

export type Readings = z.infer<typeof readingsSchema>;

/** Takes the place of the real clock and of chance, where a script that is played reads more than was recorded. */
export interface Improvisation {
  atMs: number;
  /** Any text. */
  seed: string;
}

/** What a script is to read again. Past the end of that it reads the real thing, unless it is to improvise. */
export interface Repeat {
  readings: Readings;
  improvisation?: Improvisation;
}

const LISTS = ["clock", "stopwatch", "order"] as const;

/** Puts parts of one script's readings together, in order. */
export function joinReadings(parts: readonly Readings[]): Readings {
  const lists = LISTS.map((name) => [name, parts.flatMap<unknown>((part) => part[name] ?? [])] as const);
  return Object.assign({}, ...parts, Object.fromEntries(lists.filter(([, list]) => list.length > 0)));
}

/** As much as a record keeps. */
export function cutReadings(readings: Readings): Readings {
  const long = LISTS.filter((name) => (readings[name]?.length ?? 0) > MAX_RECORDED_READINGS);
  const kept = long.map((name) => [name, readings[name]?.slice(0, MAX_RECORDED_READINGS)]);
  return long.length === 0 ? readings : { ...readings, ...Object.fromEntries(kept), isCut: true };
}

/** For the record of a step that was played: whether it read a time or a random value that the real run did not keep. */
export const mayBeInexact = ({ readings = [] }: { readings?: Readings[] }): boolean =>
  readings.some(({ isImprovised, isCut }) => isImprovised || isCut);
