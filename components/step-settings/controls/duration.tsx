import { TemplateInput } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { Input, Select } from "@/components/ui";
import type { Json } from "@/lib/flow/json";
import { TIME_UNITS, unitOf, type TimeUnit } from "@/lib/steps/duration";
import { readNumber } from "../text/values";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

type Typed = { text: string; unit: TimeUnit | "template" };

const UNITS = [
  ...(Object.keys(TIME_UNITS) as TimeUnit[]).map((value) => ({ value, label: `${value}s` })),
  { value: "template" as const, label: "ms, from data", description: "A template that gives milliseconds" },
];

function write(value: Json | undefined): Typed {
  if (typeof value === "string") return { text: value, unit: "template" };
  if (typeof value !== "number") return { text: "", unit: "minute" };
  return { text: String(value / TIME_UNITS[unitOf(value)]), unit: unitOf(value) };
}

function read({ text, unit }: Typed): Json | undefined {
  if (unit === "template") return text || undefined;
  const count = readNumber(text);
  if (count !== undefined && count < 0) throw new Error("A duration cannot be negative.");
  return count === undefined ? undefined : Math.round(Number(count) * TIME_UNITS[unit]);
}

export function DurationControl(props: ControlProps) {
  const { frame, initial } = props;
  const { typed, refusal, type } = useTyped<Typed>(props, { write: (value) => write(value ?? initial), read });
  const { text, unit } = typed;
  // A count is no template, and a template no count.
  const choose = (next: Typed["unit"]) =>
    type({ text: (next === "template") === (unit === "template") ? text : "", unit: next });
  return (
    <Setting {...withNote(frame, "error", refusal)} group>
      <div className="flex items-start gap-1.5">
        {unit === "template" ? (
          <div className="min-w-0 flex-1">
            <TemplateInput
              label={frame.label}
              placeholder="e.g. {{input.hours * 3600000}}"
              value={text}
              onChange={(next) => type({ text: next, unit })}
            />
          </div>
        ) : (
          <Input
            aria-label={frame.label}
            inputMode="decimal"
            className="w-24 tabular-nums"
            placeholder={typeof initial === "number" ? String(initial / TIME_UNITS[unit]) : undefined}
            value={text}
            onChange={({ target }) => type({ text: target.value, unit })}
          />
        )}
        <Select label="Unit" className="w-32 shrink-0" options={UNITS} value={unit} onChange={choose} />
      </div>
    </Setting>
  );
}
