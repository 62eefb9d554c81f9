import { useState } from "react";
import { JsonEditor, TemplateInput } from "@/components/code-editor";
import { Setting, withNote, type Frame } from "@/components/fields/setting";
import { Segmented, Select } from "@/components/ui";
import { isJsonObject, jsonEqual, type Json } from "@/lib/flow/json";
import { propertiesOf, type Schema } from "@/lib/openapi/operation";
import { PairRows } from "../controls/pairs";
import { bodyAsFields, bodyFromFields } from "../text/body";
import { writeText } from "../text/values";
import { useTyped, type Held } from "../use-typed";
import { notationOf, shapeOf } from "./argument-fields";

interface ArgumentProps extends Held {
  frame: Frame;
  name: string;
  schema: Schema;
  draftId: string;
}

const LONG_NAMES = /^(body|content|message)$/;

function hintOf(schema: Schema): string | undefined {
  const [example] = schema.examples ?? [];
  if (schema.default !== undefined) return writeText(schema.default);
  if (example !== undefined) return `e.g. ${writeText(example)}`;
  if ([schema, ...(schema.anyOf ?? [])].some(({ format }) => format === "binary")) return "e.g. {{last_output}}";
  return shapeOf(schema) === "list" ? "Items, with commas between them" : undefined;
}

function TextArgument({ frame, name, schema, ...held }: ArgumentProps) {
  const { typed, refusal, type } = useTyped(held, notationOf(schema));
  const multiline =
    shapeOf(schema) === "text" &&
    (/^(textarea|html|markdown)$/.test(schema.format ?? "") || LONG_NAMES.test(name) || typed.includes("\n"));
  return (
    <Setting {...withNote(frame, "error", refusal)} width={multiline ? "line" : "long"}>
      <TemplateInput multiline={multiline} placeholder={hintOf(schema)} value={typed} onChange={type} />
    </Setting>
  );
}

function ChoiceArgument(props: ArgumentProps) {
  const { frame, schema, value, onChange } = props;
  const choices = schema.enum ?? [true, false];
  const chosen = choices.findIndex((choice) => jsonEqual(choice, value));
  const [isTyped, setTyped] = useState(value !== undefined && chosen < 0);
  if (isTyped || (value !== undefined && chosen < 0)) {
    const help = (
      <>
        {frame.help} One of {choices.slice(0, 12).map(writeText).join(", ")}
        {choices.length > 12 ? " and more." : "."}
      </>
    );
    return <TextArgument {...props} frame={{ ...frame, help }} />;
  }
  const options = [
    { value: "unset", label: schema.default === undefined ? "Not set" : `Default (${writeText(schema.default)})` },
    ...choices.map((choice, at) => ({ value: String(at), label: writeText(choice) || '""' })),
    { value: "typed", label: "A placeholder…" },
  ];
  return (
    <Setting {...frame} width="long">
      <Select
        options={options}
        value={chosen < 0 ? "unset" : String(chosen)}
        onChange={(next) => (next === "typed" ? setTyped(true) : onChange(choices[Number(next)]))}
      />
    </Setting>
  );
}

const VIEWS = [
  { value: "fields", label: "Fields" },
  { value: "json", label: "JSON" },
  { value: "placeholder", label: "Placeholder" },
] as const;
type View = (typeof VIEWS)[number]["value"];

const shows = (view: View, value: Json | undefined) =>
  value === undefined || view === "json" || (view === "fields" ? isJsonObject(value) : typeof value === "string");

function StructuredArgument({ frame, schema, draftId, value, onChange }: ArgumentProps) {
  const views = VIEWS.filter((view) => view.value !== "fields" || shapeOf(schema) === "object");
  const [chosen, setChosen] = useState<View>();
  const view = [
    chosen,
    views[0]?.value === "fields" && "fields",
    typeof value === "string" && "placeholder",
    "json",
  ].find((one) => one && shows(one as View, value)) as View;
  // What a view cannot show comes back, if nothing was written there.
  const [aside, setAside] = useState<Json>();
  function switchTo(next: View) {
    const held = value ?? aside;
    setChosen(next);
    setAside(shows(next, held) ? undefined : held);
    onChange(shows(next, held) ? held : undefined);
  }
  const known = Object.keys(propertiesOf(schema.items ?? schema));
  const help = [
    frame.help,
    known.length > 0 && `Its fields are ${known.slice(0, 15).join(", ")}${known.length > 15 ? " and more" : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const isJsonText = typeof value === "string" && /^\s*(\[|\{(?!\{))/.test(value);
  return (
    <Setting
      {...withNote(
        frame,
        "warning",
        isJsonText && "This is sent as text. Write it under JSON, with each placeholder in quotes.",
      )}
      group
      help={help}
      aside={<Segmented size="sm" label={`Write ${frame.label} as`} options={views} value={view} onChange={switchTo} />}
    >
      {view === "fields" && (
        <PairRows
          allTyped
          {...{ frame, value }}
          notation={{ write: bodyAsFields, read: bodyFromFields }}
          onChange={(next) => onChange(jsonEqual(next, {}) ? undefined : next)}
        />
      )}
      {view === "json" && (
        <JsonEditor templates label={frame.label} lines={{ min: 3, max: 20 }} {...{ draftId, value, onChange }} />
      )}
      {view === "placeholder" && (
        <TemplateInput
          label={frame.label}
          placeholder="e.g. {{last_output}}"
          value={writeText(value)}
          onChange={(text) => onChange(text || undefined)}
        />
      )}
    </Setting>
  );
}

/** The control that the value's schema calls for. */
export function ArgumentControl(props: ArgumentProps) {
  const shape = shapeOf(props.schema);
  // A flow file may hold a list or an object where the document also allows text.
  const [isStructured] = useState(shape !== "list" && typeof props.value === "object" && props.value !== null);
  if (shape === "object" || shape === "json" || isStructured) return <StructuredArgument {...props} />;
  return shape === "choice" ? <ChoiceArgument {...props} /> : <TextArgument {...props} />;
}
