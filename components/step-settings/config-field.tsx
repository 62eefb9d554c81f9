import { jsonEqual, type Json } from "@/lib/flow/json";
import { definitionOf } from "@/lib/steps";
import type { ConfigForm, Row } from "./config-form";
import { concerns } from "./rows";
import type { Frame } from "@/components/fields/setting";
import { refusalOf } from "@/components/fields/refusal";
import { writeText } from "./text/values";

export const defaultOf = ({ schema }: Pick<Row, "schema">) => schema.safeParse(undefined).data as Json | undefined;

export function ConfigField({ form, row, frame }: { form: ConfigForm; row: Row; frame?: Partial<Frame> }) {
  const { name, label, help, schema, options, connectionTypes, Control } = row;
  const { config } = form;
  const initial = defaultOf(row);
  // An example must not pass for a value, or for the default.
  const placeholder = row.placeholder && `${row.placeholder === writeText(initial) ? "" : "e.g. "}${row.placeholder}`;
  // A template's own line already says this, and offers the fix.
  const notes = form.problems.filter((problem) => concerns(row, problem) && problem.code !== "SINGLE_BRACES");

  function onChange(value: Json | undefined) {
    // A flow file holds only what differs from the defaults.
    const kept = jsonEqual(value, initial) ? undefined : value;
    return refusalOf(schema, value) ?? form.change(row.changes?.(kept, config) ?? { [name]: kept });
  }

  return (
    <Control
      {...{ form, schema, config, initial, placeholder, options, connectionTypes, onChange }}
      frame={{ name, label, help, notes, ...frame }}
      value={form.written[name]}
      changeConfig={form.change}
      allowsSecrets={definitionOf(form.step).readsSecrets}
      draftId={`${form.id}/${name}`}
    />
  );
}
