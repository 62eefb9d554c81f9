// Writes moment-timezone's copy of the IANA database as the TZif files (RFC 8536) that `zoneinfo` reads.
import moment from "moment-timezone";
import tzdata from "tzdata" with { type: "json" };

const DAY_SECONDS = 86_400;
/** The calendar repeats after 28 years, so a rule that fits that many is the rule. */
const RULE_YEARS = 28;

/** A stretch of time with one offset. It begins at `start`, in seconds since 1970. */
interface Period {
  start: number;
  offset: number;
  name: string;
  isDst: boolean;
}

/** A line of the IANA source: minutes west of UTC in standard time, the rule, the names, and the local time of its end. */
type Era = [string, string, string, string | null];

/** moment-timezone does not mark summer time. It is any time whose offset is not the zone's standard one. */
function standardOffset(name: string, time: number): number | undefined {
  const eras = (tzdata.zones as unknown as Record<string, string | Era[] | undefined>)[name];
  if (typeof eras === "string") return standardOffset(eras, time);
  const era = eras?.find(([, , , untilMs]) => untilMs === null || time < Number(untilMs) / 1000);
  return era && Math.round(-Number(era[0]) * 60);
}

function periodsOf(zone: moment.MomentZone): Period[] {
  return zone.offsets.map((minutesWest, at) => {
    const [start, end] = [(zone.untils[at - 1] ?? -Infinity) / 1000, (zone.untils[at] ?? Infinity) / 1000];
    const offset = Math.round(-minutesWest * 60);
    const standard = Number.isFinite(start + end) ? standardOffset(zone.name, (start + end) / 2) : undefined;
    return { start, offset, name: zone.abbrs[at] ?? "", isDst: Math.abs(offset - (standard ?? offset)) > 60 };
  });
}

function clockTime(seconds: number): string {
  const size = Math.abs(seconds);
  const parts = [Math.floor(size / 60) % 60, size % 60].map((part) => String(part).padStart(2, "0"));
  return `${seconds < 0 ? "-" : ""}${Math.floor(size / 3600)}:${parts.join(":")}`;
}

/** The POSIX rule, such as "M3.5.0/1:00:00", that gives all these local times. */
function yearlyRule(localTimes: number[]): string | undefined {
  // "The Friday before the last Sunday" and the like are written as another day with hours beyond 24 or below 0.
  for (const shiftDays of [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, 6])
    for (const isLastWeek of [true, false]) {
      const rules = localTimes.map((time) => {
        const day = Math.floor(time / DAY_SECONDS) - shiftDays;
        const date = moment.utc(day * DAY_SECONDS * 1000);
        const week = isLastWeek && date.date() + 7 > date.daysInMonth() ? 5 : Math.ceil(date.date() / 7);
        return `M${date.month() + 1}.${week}.${date.day()}/${clockTime(time - day * DAY_SECONDS)}`;
      });
      if (new Set(rules).size === 1) return rules[0];
    }
}

const posixName = ({ name, offset }: Period) => `<${name}>${clockTime(-offset)}`;

/** The source spells out five centuries of changes. A footer that states their rule takes the place of the far ones. */
function withFooter(periods: Period[]): { periods: Period[]; footer: string } {
  const far = periods.filter(({ start }) => start > Date.UTC(2100, 0) / 1000).slice(0, 2 * RULE_YEARS);
  const [summer, winter] = [far.find(({ isDst }) => isDst), far.find(({ isDst }) => !isDst)];
  if (summer && winter) {
    const rules = [
      yearlyRule(far.filter(({ isDst }) => isDst).map(({ start }) => start + winter.offset)),
      yearlyRule(far.filter(({ isDst }) => !isDst).map(({ start }) => start + summer.offset)),
    ];
    const footer = `${posixName(winter)}${posixName(summer)},${rules.join(",")}`;
    if (rules.every(Boolean)) return { periods: periods.filter(({ start }) => start < winter.start), footer };
  }
  return { periods, footer: posixName(periods.at(-1) as Period) };
}

function header(changes: number, types: number, nameBytes: number): Buffer {
  const bytes = Buffer.alloc(44);
  bytes.write("TZif3");
  [changes, types, nameBytes].forEach((count, at) => bytes.writeUInt32BE(count, 32 + 4 * at));
  return bytes;
}

function toTzif(zone: moment.MomentZone): Uint8Array {
  const { periods, footer } = withFooter(periodsOf(zone));
  const keyOf = ({ offset, isDst, name }: Period) => `${offset} ${isDst} ${name}`;
  const types = new Map(periods.map((period) => [keyOf(period), period]));
  const typeKeys = [...types.keys()];
  const names = [...new Set(periods.map(({ name }) => `${name}\0`))].join("");
  const changes = periods.slice(1);
  return Buffer.concat([
    // The 32-bit block must come first, and may be as good as empty.
    header(0, 1, 1),
    Buffer.alloc(7),
    header(changes.length, types.size, names.length),
    Buffer.from(BigInt64Array.from(changes, ({ start }) => BigInt(Math.round(start))).buffer).swap64(),
    Buffer.from(changes.map((period) => typeKeys.indexOf(keyOf(period)))),
    ...[...types.values()].map(({ offset, isDst, name }) => {
      const record = Buffer.from([0, 0, 0, 0, Number(isDst), names.indexOf(`${name}\0`)]);
      record.writeInt32BE(offset);
      return record;
    }),
    Buffer.from(`${names}\n${footer}\n`),
  ]);
}

/** Every zone's file, by its name. */
export const makeZoneFiles = (): Record<string, Uint8Array> =>
  Object.fromEntries(moment.tz.names().map((name) => [name, toTzif(moment.tz.zone(name) as moment.MomentZone)]));
