import { ChevronDown, X } from "lucide-react";
import { useState } from "react";
import { Button, IconButton, Menu, MenuItem } from "@/components/ui";
import { patch } from "@/lib/editor/edits/fields";
import type { JsonObject } from "@/lib/flow/json";
import { jsonSchema, type Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { fieldsOf } from "@/lib/steps/field";
import { ConfigField, defaultOf } from "../config-field";
import type { ConfigForm, Row } from "../config-form";
import { ValueControl } from "../controls/value";
import { KIND_FORMS } from "../kinds";
import { rowsOf } from "../rows";

interface ChangedSettingsProps {
  step: Step;
  id: string;
  written: JsonObject;
  onChange(config: JsonObject): string | undefined;
}

/** The fields that a fallback lays over the step's own, each in its usual control. */
export function ChangedSettings({ step, id, written, onChange }: ChangedSettingsProps) {
  const definition = definitionOf(step);
  const config = definition.config.parse({ ...step.config, ...written }) as JsonObject;
  const fields = fieldsOf(definition.config);
  const offered: Row[] = [
    ...fields.flatMap((field) => {
      const Control = KIND_FORMS[step.kind]?.inFallbacks?.[field.name];
      return Control ? { ...field, Control } : [];
    }),
    ...rowsOf(step, config),
  ];
  // A field with no default has nothing to store until something is typed.
  const [opened, setOpened] = useState<string[]>([]);
  const shown = [...new Set([...opened, ...Object.keys(written)])];
  const rowFor = (name: string): Row =>
    offered.find((row) => row.name === name) ?? {
      ...(fields.find((field) => field.name === name) ?? { name, label: name, control: "none", schema: jsonSchema }),
      Control: ValueControl,
    };

  const form: ConfigForm = {
    ...{ step, id, written, config, problems: [] },
    change(changes) {
      setOpened(shown);
      // Here a default is written out, since leaving it out would mean the step's own value.
      const values = Object.entries(changes).map(([name, value]) => [
        name,
        value === undefined ? defaultOf(rowFor(name)) : value,
      ]);
      return onChange(patch(written, Object.fromEntries(values) as JsonObject));
    },
  };

  function open(name: string) {
    setOpened([...shown, name]);
    onChange(patch(written, { [name]: config[name] }));
  }

  function close(name: string) {
    setOpened(shown.filter((other) => other !== name));
    onChange(patch(written, { [name]: undefined }));
  }

  const others = offered.filter(({ name }) => !shown.includes(name));
  const trigger = (
    <Button size="sm" variant="ghost" className="-ml-1">
      Change a setting
      <ChevronDown />
    </Button>
  );
  return (
    <>
      {shown.map(rowFor).map((row) => {
        const aside = (
          <IconButton size="sm" label={`Keep the step's ${row.label}`} icon={<X />} onClick={() => close(row.name)} />
        );
        return <ConfigField key={row.name} {...{ form, row }} frame={{ name: undefined, aside }} />;
      })}
      {others.length > 0 && (
        <div className="-my-1 basis-full">
          <Menu align="start" trigger={trigger}>
            {others.map(({ name, label }) => (
              <MenuItem key={name} onSelect={() => open(name)}>
                {label}
              </MenuItem>
            ))}
          </Menu>
        </div>
      )}
    </>
  );
}
