import { useState } from "react";
import { useEditor } from "@/components/editor/editor-context";
import { Setting } from "@/components/fields/setting";
import { FormInputs } from "@/components/forms/form-inputs";
import { Button, toast } from "@/components/ui";
import { setInputCtx } from "@/lib/editor";
import { formFault, readForm } from "@/lib/flow/form";
import { sampleValues } from "@/lib/flow/form-sample";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import type { ControlProps } from "../controls/control";
import { PlainFieldsControl } from "../controls/form-fields";

const NO_FAULTS = new Map<string, string>();

/** The form as it is built. What is typed into it can become the sample input. */
function LiveForm({ config: { title, description, fields } }: { config: TriggerConfig }) {
  const editor = useEditor();
  const [typed, setTyped] = useState<JsonObject>({});
  const [faults, setFaults] = useState(NO_FAULTS);
  // While a name is being typed, two fields may share it.
  const shown = fields.filter(({ name }, at) => name && fields.findIndex((one) => one.name === name) === at);

  function keep() {
    const given = Object.fromEntries(fields.map(({ name }) => [name, valueAt(typed, [name]) ?? null]));
    const { values, faults } = readForm(fields, given, { mayBeEmpty: true });
    setFaults(faults);
    if (faults.size > 0) return;
    const lacking = fields.filter(
      ({ name, required }) => required && !valueAt(values, [name]) && valueAt(values, [name]) !== 0,
    );
    const input = { ...values, ...sampleValues(Object.keys(typed).length === 0 ? fields : lacking) };
    if (!editor.edit((flow) => setInputCtx(flow, { input }))) toast.success("These values are now the Input ctx");
  }

  return (
    <Setting
      label="The form"
      group
      help="Fill it in to test with your own values. A required field left empty gets a made-up one."
    >
      <div className="rounded-lg border bg-sunken p-3">
        <div className="mx-auto flex max-w-sm flex-col gap-3 rounded-xl border bg-surface p-4 wrap-anywhere">
          <div>
            <p className="text-base font-semibold">{title.trim() || "Form"}</p>
            {description && <p className="mt-1 whitespace-pre-wrap text-muted">{description}</p>}
          </div>
          <FormInputs fields={shown} values={typed} faults={faults} onChange={setTyped} />
          {fields.length === 0 && <p className="text-xs text-faint">Add a field, and it shows here.</p>}
          <Button variant="primary" disabled={fields.length === 0 || formFault(fields) !== undefined} onClick={keep}>
            Use as sample input
          </Button>
        </div>
      </div>
    </Setting>
  );
}

/** The fields, and beside them the form that they make. */
export const FormBuilder = (props: ControlProps) => (
  <div className="flex min-w-0 basis-full flex-wrap items-start gap-4">
    <div className="min-w-0 flex-[3_1_22rem]">
      <PlainFieldsControl {...props} />
    </div>
    <div className="min-w-0 flex-[2_1_16rem]">
      <LiveForm config={props.config as unknown as TriggerConfig} />
    </div>
  </div>
);
