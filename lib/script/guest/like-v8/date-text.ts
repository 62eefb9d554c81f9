// Reads a date from text by V8's rules. The standard defines only strict ISO text, and scripts lean on much more:
// "2024-03-05 14:30:00 +0530", "March 5, 2024 2:30 PM EST", "3/5/24". Local time is UTC.

// Taken now, so that reading a date never changes `RegExp.$1`.
const { exec } = RegExp.prototype;
const { UTC } = Date;

const ISO_DAY =
  /^(\d{4}|(?!-000000)[+-]\d{6})(?!\d)(?:-(?:(0[1-9]|1[0-2])(?!\d)(?:-(?:(0[1-9]|[12]\d|3[01])(?!\d))?)?)?)?/;
const ISO_TIME = /^T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|([+-])([01]\d|2[0-3]):?([0-5]\d))?$/i;
const TOKEN = /(\d+)|([^\0-@\s]+)|\((?:[^()]|\([^()]*\)?)*\)?|[^]/g;

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const ZONE_HOURS = new Map(
  Object.entries({
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    edt: -4,
    est: -5,
    cdt: -5,
    cst: -6,
    mdt: -6,
    mst: -7,
    pdt: -7,
    pst: -8,
  }),
);
/** The calendar repeats after 400 years. `Date.UTC` would take a year below 100 to be in the 1900s. */
const FOUR_CENTURIES_MS = 146_097 * 86_400_000;

interface Reading {
  /** Numbers of the day in the order written, and a month that was given by name. */
  day: number[];
  month?: number;
  /** Hour, minute, second and millisecond, as far as they have been read. */
  time: number[];
  isAfternoon?: boolean;
  zone?: { sign: number; hours: number; minutes?: number };
}

const isDay = (n: number) => n >= 1 && n <= 31;
const toMs = (fraction: string) => Number(fraction.slice(0, 3).padEnd(3, "0"));

function toTime(year: number, month: number, day: number, { time, isAfternoon, zone }: Reading): number {
  const [written = 0, minute = 0, second = 0, ms = 0] = time;
  const hour = isAfternoon === undefined ? written : written > 12 ? NaN : (written % 12) + (isAfternoon ? 12 : 0);
  const isTime = hour === 24 ? minute + second + ms === 0 : hour < 24 && minute < 60 && second < 60 && ms < 1000;
  if (!isTime || month < 1 || month > 12 || !isDay(day)) return NaN;
  const utcMinute = minute - (zone ? zone.sign * (zone.hours * 60 + (zone.minutes ?? 0)) : 0);
  const cycles = year >= 0 && year < 100 ? 1 : 0;
  return UTC(year + cycles * 400, month - 1, day, hour, utcMinute, second, ms) - cycles * FOUR_CENTURIES_MS;
}

/** Adds the words and numbers of free text to a reading. It gives false for text that is no date. */
function readLoosely(text: string, reading: Reading): boolean {
  const { day, time } = reading;
  const tokens: RegExpExecArray[] = [];
  for (let token; (token = exec.call(TOKEN, text));) tokens.push(token);
  let at = 0;
  let hasNumber = day.length > 0;
  const peek = () => tokens[at]?.[0] ?? "";
  const skip = (symbol: string) => peek() === symbol && ++at > 0;
  const takeDigits = () => (tokens[at]?.[1] ? tokens[at++]?.[1] : undefined);
  const continuesTime = (n: number) => time.length > 0 && time.length < 4 && n < (time.length === 3 ? 1000 : 60);
  function endTime(...last: number[]) {
    time.push(...last, 0, 0);
    time.length = 4;
  }

  function readNumber(n: number): boolean {
    hasNumber = true;
    if (skip(":")) {
      if (skip(":")) return time.push(n, 0) === 2;
      skip(".");
      return time.push(n) <= 4;
    }
    if (skip(".") && continuesTime(n)) {
      const fraction = takeDigits();
      endTime(n, toMs(fraction ?? ""));
      return fraction !== undefined;
    }
    if (reading.zone && reading.zone.minutes === undefined && n < 60) reading.zone.minutes = n;
    else if (continuesTime(n)) {
      endTime(n);
      return ["", "z", "Z", "+", "-"].includes(peek().trim());
    } else {
      day.push(n);
      skip("-");
    }
    return day.length <= 3;
  }

  function readWord(word: string): boolean {
    const month = MONTHS.indexOf(word.slice(0, 3)) + 1;
    const hours = ZONE_HOURS.get(word);
    if ((word === "am" || word === "pm") && time.length) reading.isAfternoon = word === "pm";
    else if (month) {
      reading.month = month;
      skip("-");
    } else if (hours !== undefined && hasNumber) reading.zone = { sign: 1, hours, minutes: 0 };
    // Words before the first number, such as the day of the week, are passed over.
    else return !hasNumber && !tokens[at]?.[1];
    return true;
  }

  function readSymbol(symbol: string): boolean {
    const sign = symbol === "+" ? 1 : symbol === "-" ? -1 : 0;
    const isUtc = reading.zone?.hours === 0 && reading.zone.minutes === 0;
    if (!sign || !(isUtc || time.length)) return !(hasNumber && (sign || symbol === ")"));
    const digits = takeDigits() ?? "";
    const n = Number(digits);
    hasNumber = true;
    if (peek() === ":") reading.zone = { sign, hours: n };
    else if (digits.length === 0 || digits.length > 4) return false;
    else if (digits.length <= 2) reading.zone = { sign, hours: n, minutes: 0 };
    else reading.zone = { sign, hours: Math.floor(n / 100), minutes: n % 100 };
    return true;
  }

  for (let token; (token = tokens[at++]);) {
    const [whole, digits, word] = token;
    if (!(digits ? readNumber(Number(digits)) : word ? readWord(word.toLowerCase()) : readSymbol(whole))) return false;
  }
  return day.length > 0;
}

export function parseDate(text: string): number {
  const iso = exec.call(ISO_DAY, text);
  const rest = iso ? text.slice(iso[0].length) : text;
  const clock = iso && rest ? exec.call(ISO_TIME, rest) : null;
  if (iso && !iso[0].endsWith("-") && (clock || !rest)) {
    const [, hour = 0, minute = 0, second = 0, fraction = "", sign, hours, minutes] = clock ?? [];
    const zone = sign ? { sign: sign === "-" ? -1 : 1, hours: +(hours ?? 0), minutes: +(minutes ?? 0) } : undefined;
    const time = [+hour, +minute, +second, toMs(fraction)];
    return toTime(Number(iso[1]), +(iso[2] ?? 1), +(iso[3] ?? 1), { day: [], time, zone });
  }

  const reading: Reading = { day: iso ? iso.slice(1).filter(Boolean).map(Number) : [], time: [] };
  if (!readLoosely(rest, reading)) return NaN;
  const [a = 1, b = 1, c = 1] = reading.day;
  const named = reading.month;
  const [year, month, day] = named ? (isDay(a) ? [b, named, a] : [a, named, b]) : isDay(a) ? [c, a, b] : [a, b, c];
  return toTime(year < 0 || year > 99 ? year : year + (year < 50 ? 2000 : 1900), month, day, reading);
}
