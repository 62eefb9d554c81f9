import { Input, plural, Select } from "@/components/ui";
import { MINUTE_GAPS, WEEKDAYS, type Schedule } from "@/lib/steps/trigger/schedule";
import { writeText } from "../text/values";
import { useTyped } from "../use-typed";
import { Toggles } from "./choices";

interface PartProps {
  schedule: Schedule;
  onChange(changes: Partial<Schedule>): void;
}

const twoDigits = (number: number) => String(number).padStart(2, "0");
const numbered = (numbers: number[], label: (number: number) => string) =>
  numbers.map((number) => ({ value: String(number), label: label(number) }));
const upTo = (length: number) => Array.from({ length }, (_, at) => at);

const GAPS = numbered(MINUTE_GAPS, (gap) => plural(gap, "minute"));
const MINUTES = numbered(upTo(60), twoDigits);
const DAYS = WEEKDAYS.map((value) => ({ value, label: value.slice(0, 1) + value.slice(1).toLowerCase() }));
const MONTH_DAYS = [
  ...numbered(upTo(32).slice(1), (day) => `day ${day}`).map((option) =>
    Number(option.value) > 28 ? { ...option, description: "Shorter months are skipped" } : option,
  ),
  { value: "L", label: "the last day" },
];

function TimeOfDay({ schedule, onChange }: PartProps) {
  // The field has no value while a part of it is being retyped.
  const { typed, type } = useTyped(
    {
      value: `${twoDigits(schedule.hour)}:${twoDigits(schedule.minute)}`,
      onChange(time) {
        const [hour, minute] = writeText(time).split(":").map(Number);
        if (minute !== undefined) onChange({ hour, minute });
        return undefined;
      },
    },
    { write: writeText, read: (text) => text },
  );
  return (
    <span className="flex items-center gap-2">
      at
      <Input
        type="time"
        aria-label="Time"
        className="w-auto"
        value={typed}
        onChange={({ target }) => type(target.value)}
      />
    </span>
  );
}

/** The rest of the sentence that "Every week" and its like begin. */
export function ScheduleParts(props: PartProps) {
  const { schedule, onChange } = props;
  const { every, gap, minute, weekdays, monthDay } = schedule;
  if (every === "minutes")
    return (
      <Select
        label="Gap"
        className="w-32"
        options={GAPS}
        value={String(gap)}
        onChange={(next) => onChange({ gap: Number(next) })}
      />
    );
  if (every === "hour")
    return (
      <>
        at minute
        <Select
          label="Minute"
          className="w-16"
          options={MINUTES}
          value={String(minute)}
          onChange={(next) => onChange({ minute: Number(next) })}
        />
      </>
    );
  return (
    <>
      {every !== "day" && "on"}
      {every === "week" && (
        <Toggles
          label="Days"
          options={DAYS}
          value={weekdays}
          onChange={(days) => days.length > 0 && onChange({ weekdays: days })}
        />
      )}
      {every === "month" && (
        <Select
          label="Day"
          className="w-32"
          options={MONTH_DAYS}
          value={monthDay}
          onChange={(next) => onChange({ monthDay: next })}
        />
      )}
      <TimeOfDay {...props} />
    </>
  );
}
