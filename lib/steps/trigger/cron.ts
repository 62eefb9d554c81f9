// The one reading of a cron expression. The times, the words and the warnings all come from it.
import { Cron, CronPattern } from "croner";

function reading(cron: string) {
  const fields = cron.trim().split(/\s+/);
  if ((fields.length < 5 || fields.length > 7) && !/^@|:/.test(cron.trim()))
    throw new Error(`it needs five fields, as in 0 9 * * MON-FRI, and has ${fields.length}.`);
  // A question mark stands for a day. In these places it shows Amazon's form: no seconds, a year, and Sunday as 1.
  const isAmazon = fields.length === 6 && (fields[2] === "?" || fields[4] === "?");
  return {
    expression: (isAmazon ? ["0", ...fields] : fields).join(" "),
    // The rule makes a list of times, as in 30 1,13 * * *, come due once each when the clocks change.
    options: { sloppyRanges: true, fixedTimeRule: "no-wildcard", alternativeWeekdays: isAmazon } as const,
  };
}

/** Keeps time once it is given something to call. Like the others here, it throws if the expression cannot be read. */
export function createCron(cron: string, timeZone: string, onDue?: () => unknown): Cron {
  const { expression, options } = reading(cron);
  return new Cron(expression, { ...options, timezone: timeZone }, onDue && (() => void onDue()));
}

export const nextTimes = (cron: string, timeZone: string, count: number, after = new Date()): Date[] =>
  createCron(cron, timeZone).nextRuns(count, after);

/** Which values of each field match. */
export function patternOf(cron: string): CronPattern {
  const { expression, options } = reading(cron);
  return new CronPattern(expression, undefined, options);
}

const FIELDS = [
  { unit: "seconds", within: "minute", size: 60 },
  { unit: "minutes", within: "hour", size: 60 },
  { unit: "hours", within: "day", size: 24 },
  // Months differ in length, so only a step of 1 is even.
  { unit: "days", within: "month", size: 1 },
  { unit: "months", within: "year", size: 12 },
  { unit: "days", within: "week", size: 7 },
];

/** Says so when a step does not divide its field, and so gives gaps of more than one length. */
export function unevenStep(cron: string): string | undefined {
  const fields = reading(cron).expression.split(" ");
  if (fields.length === 5) fields.unshift("0");
  for (const [at, { unit, within, size }] of FIELDS.entries()) {
    const [written, step] = /^(?:\*|\d*)\/(\d+)$/.exec(fields[at] ?? "") ?? [];
    if (written && size % Number(step) !== 0)
      return `${written} is not every ${step} ${unit}: the count starts again with each ${within}.`;
  }
  return undefined;
}
