import { versions, type Context, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { unsupported } from "../unsupported";

const ITEM_CODE = `return {
  timestamp: $now.toISO(),
  "Readable date": \`\${$now.toFormat("MMMM d")}\${ending($now.day)} \${$now.toFormat("yyyy, h:mm:ss a").toLowerCase()}\`,
  "Readable time": $now.toFormat("h:mm:ss a").toLowerCase(),
  "Day of week": $now.toFormat("cccc"),
  Year: $now.toFormat("yyyy"),
  Month: $now.toFormat("MMMM"),
  "Day of month": $now.toFormat("dd"),
  Hour: $now.toFormat("HH"),
  Minute: $now.toFormat("mm"),
  Second: $now.toFormat("ss"),
  Timezone: \`\${$now.zoneName} (UTC\${$now.toFormat("ZZ")})\`,
};

function ending(day) {
  return (day < 10 || day > 20 ? ["th", "st", "nd", "rd"][day % 10] : "th") ?? "th";
}`;

/** One expression for several, if they differ in one field alone. */
function oneCron(crons: string[]): string {
  const [first = [], ...others] = crons.map((cron) => cron.trim().split(/\s+/));
  const differing = first.flatMap((field, at) => (others.some((other) => other[at] !== field) ? at : []));
  if (crons.length === 0) unsupported("It has no times.");
  if (differing.length > 1 || others.some(({ length }) => length !== first.length))
    unsupported("Its rules do not fit one cron expression.");
  return first.map((_, at) => [...new Set([first, ...others].map((fields) => fields[at]))].join(",")).join(" ");
}

/** A step that divides its span counts the same in cron. */
function every(count: number, span: number, unit: string): string {
  if (span % count !== 0) unsupported(`Cron cannot say "every ${count} ${unit}".`);
  return count === 1 ? "*" : `*/${count}`;
}

function ruleCron(rule: Parameters): string {
  const field = rule.choice("field", ["days", "seconds", "minutes", "hours", "weeks", "months", "cronExpression"]);
  if (field === "cronExpression") return rule.text("expression");
  const count = rule.number(`${field}Interval`, { seconds: 30, minutes: 5 }[field as string] ?? 1);
  if (field === "seconds") return `*/${count} * * * * *`;
  if (field === "minutes") return `${count === 1 ? "*" : `*/${count}`} * * * *`;
  const minute = rule.number("triggerAtMinute", 0);
  if (field === "hours") return `${minute} ${count === 24 ? 0 : every(count, 24, field)} * * *`;
  const time = `${minute} ${rule.number("triggerAtHour", 0)}`;
  if (field === "months") return `${time} ${rule.number("triggerAtDayOfMonth", 1)} ${every(count, 12, field)} *`;
  every(count, 1, field);
  return `${time} * * ${field === "weeks" ? [rule.raw("triggerAtDay") ?? 0].flat().join(",") || "*" : "*"}`;
}

export function timeCron(time: Parameters): string {
  const mode = time.choice("mode", [
    "everyDay",
    "everyMinute",
    "everyHour",
    "everyWeek",
    "everyMonth",
    "everyX",
    "custom",
  ]);
  if (mode === "custom") return time.text("cronExpression", "* * * * * *");
  if (mode === "everyMinute") return "* * * * *";
  if (mode === "everyX")
    return time.choice("unit", ["hours", "minutes"]) === "hours"
      ? `0 */${time.number("value", 2)} * * *`
      : `*/${time.number("value", 2)} * * * *`;
  const hour = mode === "everyHour" ? "*" : time.number("hour", 14);
  const day = mode === "everyMonth" ? time.number("dayOfMonth", 1) : "*";
  return `${time.number("minute", 0)} ${hour} ${day} * ${mode === "everyWeek" ? time.text("weekday", "1") : "*"}`;
}

export const scheduled = (crons: string[], { timeZone }: Context) => ({
  kind: "trigger",
  config: { type: "schedule", cron: oneCron(crons), timeZone },
});

export const scheduleTrigger: Converter = {
  label: "Schedule Trigger",
  types: ["scheduleTrigger"],
  versions: versions(1, 1.3),
  becomes: "A schedule, where one cron expression can say it",
  isTrigger: true,
  convert(parameters, context): Conversion {
    const rules = parameters.list("rule.interval").map(ruleCron);
    const trigger = { role: "schedule", ...scheduled(rules.length > 0 ? rules : ["0 0 * * *"], context) };
    return { parts: [trigger, { script: { summary: "The time, as n8n gives it", code: ITEM_CODE } }] };
  },
};

export const cron: Converter = {
  label: "Cron, Interval",
  types: ["cron", "interval"],
  versions: [1],
  becomes: "A schedule",
  isTrigger: true,
  convert(parameters, context) {
    if (context.node.type.endsWith("cron"))
      return { parts: [scheduled(parameters.list("triggerTimes.item").map(timeCron), context)] };
    const unit = parameters.choice("unit", ["seconds", "minutes", "hours"]);
    const step = every(parameters.number("interval", 1), unit === "hours" ? 24 : 60, unit);
    return {
      parts: [
        scheduled(
          [{ seconds: `${step} * * * * *`, minutes: `${step} * * * *`, hours: `0 ${step} * * *` }[unit]],
          context,
        ),
      ],
    };
  },
};
