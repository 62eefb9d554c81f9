import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui";
import { FileInput } from "./file-input";
import { choicesOf, labelOf, type FormField } from "@/lib/flow/form";
import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";

function Control({ field, value, onChange }: { field: FormField; value?: Json; onChange(value: Json): void }) {
  const text = typeof value === "string" ? value : "";
  const typed = { value: text, onChange: ({ target }: { target: { value: string } }) => onChange(target.value) };
  if (field.type === "checkbox") return <Checkbox checked={value === true} onChange={onChange} />;
  if (field.type === "file") return <FileInput {...{ value, onChange }} />;
  if (field.type === "textarea") return <Textarea rows={3} {...typed} />;
  // A number's own box would drop what it cannot read, and the field would pass for empty.
  if (field.type === "number") return <Input inputMode="decimal" {...typed} />;
  if (field.type !== "select") return <Input type={field.type} {...typed} />;
  const options = [...new Set(choicesOf(field))].filter(Boolean).map((choice) => ({ value: choice, label: choice }));
  return <Select options={options} value={text || undefined} onChange={onChange} />;
}

interface FormInputsProps {
  fields: readonly FormField[];
  /** As `readForm` takes them. */
  values: JsonObject;
  faults: ReadonlyMap<string, string>;
  onChange(values: JsonObject): void;
}

export const FormInputs = ({ fields, values, faults, onChange }: FormInputsProps) =>
  fields.map((field) => (
    <Field
      key={field.name}
      label={labelOf(field)}
      inline={field.type === "checkbox"}
      aside={!field.required && field.type !== "checkbox" && <span className="text-xs text-faint">Optional</span>}
      error={faults.get(field.name)}
    >
      <Control
        field={field}
        value={valueAt(values, [field.name])}
        onChange={(value) => onChange({ ...values, [field.name]: value })}
      />
    </Field>
  ));
