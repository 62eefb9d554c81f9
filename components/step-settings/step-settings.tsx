"use client";

import { Button, Notice } from "@/components/ui";
import { isTrigger } from "@/lib/flow/graph";
import type { Step } from "@/lib/flow/schema";
import { Advanced } from "./advanced";
import { ConfigField } from "./config-field";
import type { ConfigForm, FieldProblem } from "./config-form";
import { KIND_FORMS } from "./kinds";
import { OnErrorSettings } from "./on-error/on-error";
import { OutputVariable } from "./output-variable";
import { concerns, rowsOf } from "./rows";
import { SETTING_LINES } from "@/components/fields/setting";
import { useStepForm } from "./use-step-form";

const REMOVABLE = ["UNKNOWN_FIELD", "UNUSED_SETTING"];

/** A problem of the whole step, or of a field that the form does not show. */
function LooseProblem({
  form,
  problem: { code, field, severity, message },
}: {
  form: ConfigForm;
  problem: FieldProblem;
}) {
  const remove = field !== undefined && REMOVABLE.includes(code) && (
    <Button size="sm" variant="ghost" onClick={() => form.change({ [field]: undefined })}>
      Remove it
    </Button>
  );
  return (
    <Notice tone={severity === "error" ? "danger" : "warning"} action={remove}>
      {message}
    </Notice>
  );
}

/** All of a step's settings, in a form made from its kind's schema. */
export function StepSettings({ step }: { step: Step }) {
  const form = useStepForm(step);
  const { Above, Below, namesOutput = false } = KIND_FORMS[step.kind] ?? {};
  const rows = rowsOf(step, form.config);
  const loose = form.problems.filter(
    (problem) => problem.field !== "onError" && !rows.some((row) => concerns(row, problem)),
  );
  return (
    <section aria-label="Settings" className="relative h-full overflow-y-auto">
      <div className="flex max-w-4xl flex-col gap-4 p-3">
        {loose.map((problem) => (
          <LooseProblem key={problem.message} {...{ form, problem }} />
        ))}
        <div className={SETTING_LINES}>
          {Above && <Above form={form} />}
          {rows.map((row) => !row.advanced && <ConfigField key={row.name} {...{ form, row }} />)}
          {Below && <Below form={form} />}
          {namesOutput && <OutputVariable step={step} />}
        </div>
        {!isTrigger(step) && <OnErrorSettings form={form} />}
        <Advanced
          form={form}
          rows={rows.filter((row) => row.advanced)}
          withOutputVariable={!namesOutput && !isTrigger(step)}
        />
      </div>
    </section>
  );
}
