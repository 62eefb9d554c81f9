import { useState, type ReactNode } from "react";
import { Chip, Disclosure, formatDuration, type Tone } from "@/components/ui";
import { jsonEqual, type JsonObject } from "@/lib/flow/json";
import { ConfigField, defaultOf } from "./config-field";
import type { ConfigForm, Row } from "./config-form";
import { OutputVariable } from "./output-variable";
import { revealSetting } from "@/components/fields/reveal";
import { concerns } from "./rows";
import { SETTING_LINES } from "@/components/fields/setting";
import { writeText } from "./text/values";

function stateOf(row: Row, config: JsonObject): ReactNode {
  if (row.chip) return row.chip(config);
  const value = config[row.name];
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value === "number" && row.name.endsWith("Ms")) return formatDuration(value);
  return (typeof value === "object" && value ? String(Object.keys(value).length) : writeText(value ?? "")) || "none";
}

/** A number always has a chip. Any other setting has one once it is changed, or at fault. */
function chipsOf(rows: Row[], { config, problems }: ConfigForm): { name: string; text: ReactNode; tone?: Tone }[] {
  return rows.flatMap((row) => {
    const severity = problems.find((problem) => concerns(row, problem))?.severity;
    const isChanged = !jsonEqual(config[row.name], defaultOf(row));
    const tone = severity ? (severity === "error" ? "danger" : severity) : isChanged ? "accent" : undefined;
    const text = (
      <>
        {row.label.replace(/ \(.*\)$/, "")}: {stateOf(row, config)}
      </>
    );
    return tone || row.control === "number" ? { name: row.name, text, tone } : [];
  });
}

export function Advanced({
  form,
  rows,
  withOutputVariable,
}: {
  form: ConfigForm;
  rows: Row[];
  withOutputVariable: boolean;
}) {
  const [open, setOpen] = useState(false);
  if (rows.length === 0 && !withOutputVariable) return null;
  const { outputVariable } = form.step;
  const chips = chipsOf(rows, form);
  if (withOutputVariable && outputVariable)
    chips.push({ name: "outputVariable", text: `Output variable: ${outputVariable}`, tone: "accent" });

  function show(name: string) {
    setOpen(true);
    revealSetting(name);
  }

  const summary = chips.map(({ name, text, tone }) => (
    <Chip key={name} tone={tone} className="max-w-60" onClick={() => show(name)}>
      <span className="truncate">{text}</span>
    </Chip>
  ));
  return (
    <Disclosure title="Advanced" className="border-t pt-3" {...{ open, summary }} onOpenChange={setOpen}>
      <div className={SETTING_LINES}>
        {rows.map((row) => (
          <ConfigField key={row.name} {...{ form, row }} />
        ))}
        {withOutputVariable && <OutputVariable step={form.step} />}
      </div>
    </Disclosure>
  );
}
