import { ArrowUp, Plus, X } from "lucide-react";
import { TemplateInput } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { Button, Checkbox, IconButton, Input, Select, Textarea } from "@/components/ui";
import { freeName } from "@/lib/editor/ids";
import { FIELD_TYPES, formFieldSchema, type FieldType } from "@/lib/flow/form";
import type { Json } from "@/lib/flow/json";
import { solePlaceholder } from "@/lib/flow/template";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

/** `options` has one on each line. The id stays with a field as it moves. */
type Row = { id: number; name: string; label: string; type: FieldType; required: boolean; options: string };

const TYPE_LABELS: Record<FieldType, string> = {
  text: "Text",
  textarea: "Long text",
  number: "Number",
  email: "Email",
  date: "Date",
  select: "Choice",
  checkbox: "Checkbox",
  file: "File",
};
const TYPES = FIELD_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }));

const writeRows = (value: Json | undefined): Row[] =>
  formFieldSchema
    .array()
    .parse(value ?? [])
    .map(({ label = "", required = false, options = [], ...field }, id) => ({
      ...{ ...field, id, label, required },
      options: [options].flat().join("\n"),
    }));

function readOptions(text: string, isPlain: boolean): Json {
  if (!isPlain && solePlaceholder(text.trim())) return text.trim();
  return text.split("\n").flatMap((line) => line.trim() || []);
}

const readRows = (rows: Row[], isPlain: boolean): Json =>
  rows.map(({ name, label, type, required, options }) => ({
    name: name.trim(),
    ...(label && { label }),
    type,
    ...(required && { required }),
    ...(type === "select" && { options: readOptions(options, isPlain) }),
  }));

/** Builds a form, field by field. A trigger's `isPlain`: no run is there to fill templates, and it may ask for files. */
export function FormFieldsControl({ isPlain = false, ...props }: ControlProps & { isPlain?: boolean }) {
  const {
    typed: rows,
    refusal,
    type,
  } = useTyped<Row[]>(props, { write: writeRows, read: (typed) => readRows(typed, isPlain) });
  const change = (row: Row, changes: Partial<Row>) =>
    type(rows.map((one) => (one === row ? { ...row, ...changes } : one)));
  const without = (row: Row) => rows.filter((one) => one !== row);
  function add() {
    const name = freeName(`field_${rows.length + 1}`, new Set(rows.map((row) => row.name)));
    const id = Math.max(-1, ...rows.map((row) => row.id)) + 1;
    type([...rows, { id, name, label: "", type: "text", required: false, options: "" }]);
  }

  return (
    <Setting {...withNote(props.frame, "error", refusal)} group>
      {rows.map((row, at) => (
        <div
          key={row.id}
          role="group"
          aria-label={`Field ${at + 1}`}
          className="flex flex-col gap-1.5 rounded-lg border p-2"
        >
          <div className="flex flex-wrap items-center gap-1.5">
            <Input
              mono
              aria-label="Name"
              placeholder="name"
              className="min-w-0 flex-[1_1_6rem]"
              value={row.name}
              onChange={({ target }) => change(row, { name: target.value })}
            />
            <Select
              label="Type"
              className="w-28"
              options={TYPES.filter(({ value }) => isPlain || value !== "file" || row.type === "file")}
              value={row.type}
              onChange={(type) => change(row, { type })}
            />
            <Checkbox
              className="px-1 text-xs"
              checked={row.required}
              onChange={(required) => change(row, { required })}
            >
              Required
            </Checkbox>
            <div className="flex">
              <IconButton
                label="Move up"
                icon={<ArrowUp />}
                disabled={at === 0}
                onClick={() => type(without(row).toSpliced(at - 1, 0, row))}
              />
              <IconButton label="Remove the field" icon={<X />} onClick={() => type(without(row))} />
            </div>
          </div>
          {isPlain ? (
            <Input
              aria-label="Label"
              placeholder="Label"
              value={row.label}
              onChange={({ target }) => change(row, { label: target.value })}
            />
          ) : (
            <TemplateInput
              label="Label"
              placeholder="Label"
              value={row.label}
              onChange={(label) => change(row, { label })}
            />
          )}
          {row.type === "select" && isPlain && (
            <Textarea
              rows={3}
              aria-label="Options"
              placeholder="One option on each line"
              value={row.options}
              onChange={({ target }) => change(row, { options: target.value })}
            />
          )}
          {row.type === "select" && !isPlain && (
            <TemplateInput
              multiline
              label="Options"
              placeholder="One option on each line, or a list such as {{input.plans}}"
              value={row.options}
              onChange={(options) => change(row, { options })}
            />
          )}
        </div>
      ))}
      <Button size="sm" variant="ghost" icon={<Plus />} className="w-fit" onClick={add}>
        Add a field
      </Button>
    </Setting>
  );
}

export const PlainFieldsControl = (props: ControlProps) => <FormFieldsControl {...props} isPlain />;
