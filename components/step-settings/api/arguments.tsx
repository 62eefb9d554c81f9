import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useReadOnly } from "@/components/editor/editor-context";
import { revealSetting } from "@/components/fields/reveal";
import { withNote } from "@/components/fields/setting";
import { useResources } from "@/components/resources/kinds";
import { operationQuery, sourceOf } from "@/components/resources/use-operations";
import { Button } from "@/components/ui";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { isJsonType } from "@/lib/flow/media-type";
import { propertiesOf, typesOf, type Operation } from "@/lib/openapi/operation";
import { essenceOf } from "@/lib/openapi/read-operation";
import type { ConfigForm } from "../config-form";
import { BodyControl } from "../controls/body";
import type { ControlProps } from "../controls/control";
import { TemplateValuesControl } from "../controls/pairs";
import { ArgumentControl } from "./argument-control";
import { fieldsOf, hasBodyFields, labelOf, type ArgumentField } from "./argument-fields";
import { SearchList } from "./search-list";

/** A form of no more fields than this shows them all. */
const FEW = 5;

const idOf = ({ part, name }: ArgumentField) => `${part}.${name}`;

function WholeBody({ form, operation }: { form: ConfigForm; operation?: Operation }) {
  const { mediaType = "application/json", schema = {} } = operation?.body ?? {};
  const isStructured = isJsonType(essenceOf(mediaType)) || /form/.test(mediaType);
  const help = schema.description ?? (isStructured ? undefined : `Text or a file, sent as ${mediaType}.`);
  return (
    <BodyControl
      frame={{ name: "body", label: "Body", help }}
      config={{ bodyType: isStructured ? "json" : "text", headers: {} }}
      placeholder="e.g. {{last_output}}"
      draftId={`${form.id}/body`}
      value={form.written.body}
      onChange={(body) => form.change({ body })}
    />
  );
}

function ReplyFields({ reply }: Operation) {
  const isList = typesOf(reply).join() === "array";
  const names = Object.keys(propertiesOf((isList && reply.items) || reply));
  if (names.length === 0) return null;
  return (
    <p className="basis-full text-xs text-faint">
      It gives {isList ? "a list, whose items have" : "an object with"}{" "}
      <span className="font-mono">{names.slice(0, 8).join(", ")}</span>
      {names.length > 8 && ` and ${names.length - 8} more fields`}.
    </p>
  );
}

function Fields({ form, operation }: { form: ConfigForm; operation: Operation }) {
  const readOnly = useReadOnly();
  const [added, setAdded] = useState<string[]>([]);
  const [wantsWhole, setWhole] = useState(false);
  const { body } = form.config;
  const fitsFields = hasBodyFields(operation) && (body === undefined || isJsonObject(body));
  const isWhole = (operation.body !== undefined || body !== undefined) && (wantsWhole || !fitsFields);
  const values = { params: form.config.params as JsonObject, body: isWhole ? undefined : ((body ?? {}) as JsonObject) };
  const valueOf = ({ part, name }: ArgumentField) => valueAt(values[part], [name]);
  const all = fieldsOf(operation, values.params, values.body);
  const isShown = (field: ArgumentField) =>
    all.length <= FEW ||
    field.required ||
    field.schema?.format === "textarea" ||
    valueOf(field) !== undefined ||
    added.includes(idOf(field));
  const hidden = all.filter((field) => !isShown(field)).map((field) => ({ ...field, id: idOf(field) }));

  function change(field: ArgumentField, value: Json | undefined) {
    // A field that is emptied stays in sight.
    if (!added.includes(idOf(field))) setAdded([...added, idOf(field)]);
    const kept = Object.entries({ ...values[field.part], [field.name]: value }).filter(([, one]) => one !== undefined);
    return form.change({ [field.part]: kept.length > 0 ? (Object.fromEntries(kept) as JsonObject) : undefined });
  }

  return (
    <>
      {all.filter(isShown).map((field) => {
        const { name, required, schema } = field;
        const aside = required
          ? valueOf(field) === undefined && <span className="text-xs font-normal text-warning">Required</span>
          : undefined;
        const frame = { name: idOf(field), label: labelOf(name), help: schema?.description, aside };
        return (
          <ArgumentControl
            key={idOf(field)}
            frame={withNote(
              frame,
              "warning",
              !schema && `This operation does not describe "${name}". Empty it to leave it out.`,
            )}
            {...{ name, schema: schema ?? {} }}
            draftId={`${form.id}/${idOf(field)}`}
            value={valueOf(field)}
            onChange={(value) => change(field, value)}
          />
        );
      })}
      {isWhole && <WholeBody {...{ form, operation }} />}
      {!readOnly && (hidden.length > 0 || fitsFields) && (
        <div className="flex basis-full flex-wrap items-center gap-1">
          {hidden.length > 0 && (
            <SearchList
              label="Search the fields"
              trigger={
                <Button size="sm" icon={<Plus />}>
                  Add a field
                </Button>
              }
              find={(search) =>
                hidden.filter(({ name }) =>
                  `${name} ${labelOf(name)}`.toLowerCase().includes(search.trim().toLowerCase()),
                )
              }
              render={({ name, schema }) => (
                <span className="min-w-0">
                  {labelOf(name)}
                  <span className="block truncate text-xs text-faint">{schema?.description}</span>
                </span>
              )}
              onChoose={({ id }) => (setAdded([...added, id]), revealSetting(id))}
            />
          )}
          {fitsFields && (
            <Button size="sm" variant="ghost" onClick={() => setWhole(!wantsWhole)}>
              {wantsWhole ? "Write the body field by field" : "Write the body as a whole"}
            </Button>
          )}
        </div>
      )}
      <ReplyFields {...operation} />
    </>
  );
}

/** A form made from the operation's schemas. Without those, the values are still there to read and change. */
export function ArgumentsControl(props: ControlProps) {
  const form = props.form as ConfigForm;
  const { items, isBarred } = useResources("connections");
  const id = String(form.config.operation);
  const { data: operation, isLoading } = useQuery(operationQuery(sourceOf(items, form.config), id));
  if (operation) {
    const notes = props.frame.notes?.map(({ message }) => <p key={message}>{message}</p>) ?? [];
    return (
      <>
        <hr className="basis-full" />
        <Fields key={id} {...{ form, operation }} />
        {notes.length > 0 && (
          <div role="alert" className="basis-full text-xs text-danger">
            {notes}
          </div>
        )}
      </>
    );
  }
  if (!id || isLoading || (!items && !isBarred)) return null;
  return (
    <>
      <TemplateValuesControl {...props} />
      <WholeBody form={form} />
    </>
  );
}
