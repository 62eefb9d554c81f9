import { useMemo } from "react";
import { FieldScopeContext } from "@/components/code-editor";
import { useResources } from "@/components/resources/kinds";
import { Advanced } from "@/components/step-settings/advanced";
import { ConfigField } from "@/components/step-settings/config-field";
import type { ConfigForm } from "@/components/step-settings/config-form";
import { rowsOf } from "@/components/step-settings/rows";
import { patch } from "@/lib/editor/edits/fields";
import { secretsName } from "@/lib/editor/completion/names";
import { shapeOf } from "@/lib/editor/shapes/shape";
import type { JsonObject } from "@/lib/flow/json";
import { configOf } from "@/lib/steps";

const INPUT = { name: "input", description: "The argument of the call", shape: shapeOf({}) };

/** The form of an HTTP step. */
export function HttpFields(props: { id: string; written: JsonObject; onChange(config: JsonObject): void }) {
  const { id, written, onChange } = props;
  const { items: secrets } = useResources("secrets");
  const scope = useMemo(() => ({ names: [], templateNames: [INPUT, ...secretsName(secrets)] }), [secrets]);
  const step = { key: "tool", kind: "http", config: written };
  const form: ConfigForm = {
    ...{ step, id, written, problems: [] },
    config: configOf(step) as JsonObject,
    change: (changes) => void onChange(patch(written, changes)),
  };
  const rows = rowsOf(step, form.config);
  return (
    <FieldScopeContext value={scope}>
      {rows.map((row) => !row.advanced && <ConfigField key={row.name} {...{ form, row }} />)}
      <div className="basis-full">
        <Advanced form={form} rows={rows.filter((row) => row.advanced)} withOutputVariable={false} />
      </div>
    </FieldScopeContext>
  );
}
