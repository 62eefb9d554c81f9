import { submitOnEnter } from "@/components/resources/form-dialog";
import { PairRows } from "@/components/step-settings/controls/pairs";
import { ValueControl } from "@/components/step-settings/controls/value";
import type { ControlProps } from "@/components/step-settings/controls/control";
import { Setting, withNote } from "@/components/fields/setting";
import { readNumber, writeText } from "@/components/step-settings/text/values";
import { useTyped } from "@/components/step-settings/use-typed";
import { Input, Segmented, Textarea } from "@/components/ui";
import { patch } from "@/lib/editor/edits/fields";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import type { CollectionField } from "@/lib/sdk";

const StringField = ({ frame, value, onChange }: ControlProps) => (
  <Setting {...frame}>
    <Textarea
      rows={1}
      onKeyDown={submitOnEnter}
      className="min-h-7 resize-none py-0.75"
      value={writeText(value ?? "")}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  </Setting>
);

function NumberField(props: ControlProps) {
  const { typed, refusal, type } = useTyped(props, { write: (value) => writeText(value ?? ""), read: readNumber });
  return (
    <Setting {...withNote(props.frame, "error", refusal)}>
      <Input inputMode="decimal" className="tabular-nums" value={typed} onChange={({ target }) => type(target.value)} />
    </Setting>
  );
}

const TRUTHS = [
  { value: "unset", label: "Not set" },
  { value: "true", label: "True" },
  { value: "false", label: "False" },
];

const BooleanField = ({ frame, value, onChange }: ControlProps) => (
  <Setting {...frame} group>
    <Segmented
      label={frame.label}
      className="self-start"
      options={TRUTHS}
      value={typeof value === "boolean" ? String(value) : "unset"}
      onChange={(next) => onChange(next === "unset" ? undefined : next === "true")}
    />
  </Setting>
);

const CONTROLS = { string: StringField, number: NumberField, boolean: BooleanField, json: ValueControl };

interface RecordFieldsProps {
  fields: readonly CollectionField[];
  data: JsonObject;
  onChange(data: JsonObject): void;
}

/** A control for each declared field, and rows of names and values for the rest. */
export function RecordFields({ fields, data, onChange }: RecordFieldsProps) {
  const part = (isDeclared: boolean) =>
    Object.fromEntries(Object.entries(data).filter(([key]) => fields.some(({ name }) => name === key) === isDeclared));
  const others = { label: fields.length > 0 ? "Other fields" : "Fields" };
  return (
    <>
      {fields.map(({ name, type, required }) => {
        const Control = CONTROLS[type];
        const aside = (
          <span className="text-2xs font-normal text-faint">{`${type}${required ? ", required" : ""}`}</span>
        );
        return (
          <Control
            key={name}
            frame={{ label: name, aside }}
            value={valueAt(data, [name])}
            onChange={(value) => void onChange(patch(data, { [name]: value }))}
          />
        );
      })}
      <Setting {...others} group>
        <PairRows
          allTyped
          frame={others}
          value={part(false)}
          onChange={(value) => {
            const named = value as JsonObject;
            const taken = fields.find(({ name }) => Object.hasOwn(named, name));
            return taken ? `${taken.name} has a place of its own.` : void onChange({ ...part(true), ...named });
          }}
        />
      </Setting>
    </>
  );
}
