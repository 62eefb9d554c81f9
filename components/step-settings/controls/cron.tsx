import { useState } from "react";
import { Input, Select } from "@/components/ui";
import { optionsOf } from "@/lib/steps/field";
import { Setting } from "@/components/fields/setting";
import { cronInWords } from "@/lib/steps/trigger/cron-words";
import { readSchedule, USUAL_SCHEDULE, writeSchedule, type Schedule } from "@/lib/steps/trigger/schedule";
import { writeText } from "../text/values";
import type { ControlProps } from "./control";
import { ScheduleParts } from "./schedule-parts";

const REPEATS = optionsOf({
  minutes: "Every few minutes",
  hour: "Every hour",
  day: "Every day",
  week: "Every week",
  month: "Every month",
  custom: "By a cron expression",
});

function inWords(cron: string): string | undefined {
  try {
    return cronInWords(cron);
  } catch {
    return undefined;
  }
}

export function CronControl({ frame, value, placeholder, onChange }: ControlProps) {
  const cron = writeText(value);
  const [wantsCustom, setWantsCustom] = useState(false);
  const schedule = readSchedule(cron);
  const change = (changes: Partial<Schedule>) =>
    onChange(writeSchedule({ ...(schedule ?? USUAL_SCHEDULE), ...changes }));

  function repeat(every: string) {
    setWantsCustom(every === "custom");
    if (every !== "custom") change({ every: every as Schedule["every"] });
  }

  const isPreset = schedule && !wantsCustom;
  const words = !frame.notes?.some(({ severity }) => severity !== "warning") && inWords(cron);
  return (
    <>
      <Setting label={frame.label} group>
        <div className="flex flex-wrap items-center gap-2 text-xs text-muted">
          <Select
            label="Repeat"
            className="w-44"
            options={REPEATS}
            value={isPreset ? schedule.every : "custom"}
            onChange={repeat}
          />
          {isPreset && <ScheduleParts schedule={schedule} onChange={change} />}
        </div>
      </Setting>
      <Setting
        {...frame}
        label="Cron expression"
        width="long"
        help={words || "Minute, hour, day of the month, month and day of the week."}
      >
        <Input mono value={cron} placeholder={placeholder} onChange={({ target }) => onChange(target.value)} />
      </Setting>
    </>
  );
}
