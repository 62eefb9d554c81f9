import { Plus, X } from "lucide-react";
import { useState } from "react";
import { JsonEditor } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { Button, Checkbox, Field, IconButton, Input, Popover, Segmented, Select, Textarea } from "@/components/ui";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { schemaFault } from "@/lib/flow/json-schema";
import { parseJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import { schemaOfExample } from "@/lib/steps/agent/schema";
import { optionsOf } from "@/lib/steps/field";
import { FIELD_TYPES, fieldsIn, hasFields, NEW_FIELD, withFields } from "../text/schema-fields";
import type { FieldType, SchemaField } from "../text/schema-fields";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

function FieldRow({
  field,
  number,
  onChange,
}: {
  field: SchemaField;
  number: number;
  onChange(field?: SchemaField): void;
}) {
  const text = (name: "name" | "description" | "choices") => ({
    "aria-label": `Field ${number}'s ${name}`,
    value: field[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...field, [name]: target.value }),
  });
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <div className="min-w-0 flex-[1_1_6rem]">
        <Input mono placeholder="name" {...text("name")} />
      </div>
      <div className="w-32">
        <Select
          label={`Field ${number}'s type`}
          className="w-full"
          options={optionsOf(FIELD_TYPES).filter(({ value }) => value !== "other" || field.type === "other")}
          value={field.type}
          onChange={(type) => onChange({ ...field, type: type as FieldType, rest: {} })}
        />
      </div>
      {field.type === "choice" && (
        <div className="min-w-0 flex-[2_1_8rem]">
          <Input placeholder="e.g. billing, other" {...text("choices")} />
        </div>
      )}
      <div className="min-w-0 flex-[2_1_8rem]">
        <Input placeholder="What it holds" {...text("description")} />
      </div>
      <Checkbox
        className="text-xs text-muted"
        checked={field.isRequired}
        onChange={(isRequired) => onChange({ ...field, isRequired })}
      >
        Required
      </Checkbox>
      <IconButton size="sm" label={`Remove field ${number}`} icon={<X />} onClick={() => onChange()} />
    </div>
  );
}

function FromExample({ onMade }: { onMade(schema: Json): void }) {
  const [open, setOpen] = useState(false);
  const [text, setText] = useState("");
  const [fault, setFault] = useState<string>();
  function make() {
    try {
      onMade(schemaOfExample(parseJson(text)));
      setOpen(false);
    } catch (error) {
      setFault(`This is not JSON: ${messageOf(error)}.`);
    }
  }
  const trigger = (
    <Button size="sm" variant="ghost">
      From an example
    </Button>
  );
  return (
    <Popover
      label="From an example"
      align="end"
      className="flex w-96 flex-col gap-2"
      onOpenChange={setOpen}
      {...{ open, trigger }}
    >
      <Field label="Example" error={fault}>
        <Textarea
          mono
          rows={5}
          placeholder={'{"label": "billing", "urgent": true}'}
          value={text}
          onChange={({ target }) => (setText(target.value), setFault(undefined))}
        />
      </Field>
      <Button variant="primary" disabled={!text.trim()} onClick={make}>
        Make the schema
      </Button>
    </Popover>
  );
}

function asSchema(typed: Json): Json {
  const fault = isJsonObject(typed) ? schemaFault(typed) : "A schema is a JSON object.";
  if (!fault) return typed;
  const fix = { label: "Use it as an example", value: schemaOfExample(typed) };
  throw Object.assign(new Error(fault.replace(/\.$/, "")), { fix });
}

const VIEWS = [
  { value: "fields", label: "Fields" },
  { value: "json", label: "JSON Schema" },
] as const;

/** A JSON Schema, written as a list of fields, made from an example, or typed. */
export function SchemaControl(props: Pick<ControlProps, "frame" | "value" | "onChange" | "draftId">) {
  const { frame, value, onChange, draftId } = props;
  const [wanted, setView] = useState<"fields" | "json">(hasFields(value) ? "fields" : "json");
  const view = hasFields(value) ? wanted : "json";
  const { typed, refusal, type } = useTyped(props, {
    write: (schema) => (hasFields(schema) ? fieldsIn(schema) : []),
    read: (rows) => withFields(value, rows),
  });
  const options = VIEWS.map((one) => ({ ...one, disabled: one.value === "fields" && !hasFields(value) }));
  const aside = (
    <>
      <FromExample onMade={onChange} />
      <Segmented size="sm" label={`${frame.label} as`} options={options} value={view} onChange={setView} />
    </>
  );
  return (
    <Setting {...withNote(frame, "error", view === "fields" && refusal)} group aside={aside}>
      {view === "json" ? (
        <JsonEditor
          label={frame.label}
          lines={{ min: 4, max: 20 }}
          interpret={asSchema}
          {...{ draftId, value, onChange }}
        />
      ) : (
        <>
          {typed.map((field, at) => (
            <FieldRow
              key={at}
              {...{ field }}
              number={at + 1}
              onChange={(next) => type(typed.flatMap((one, place) => (place === at ? (next ?? []) : one)))}
            />
          ))}
          <Button
            size="sm"
            variant="ghost"
            className="self-start"
            icon={<Plus />}
            onClick={() => type([...typed, NEW_FIELD])}
          >
            Add a field
          </Button>
        </>
      )}
    </Setting>
  );
}
