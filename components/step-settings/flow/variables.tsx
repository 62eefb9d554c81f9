import { Plus, X } from "lucide-react";
import { useState } from "react";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, IconButton, Input, Select, Switch, Textarea } from "@/components/ui";
import { updateFlow } from "@/lib/editor";
import { patch } from "@/lib/editor/edits/fields";
import type { Variable } from "@/lib/flow/schema";
import { Setting } from "@/components/fields/setting";
import { writeText } from "../text/values";
import { retype, VARIABLE_TYPES } from "../text/variables";
import { useTyped } from "../use-typed";

const TYPES = Object.entries(VARIABLE_TYPES).map(([value, { label }]) => ({ value: value as Variable["type"], label }));

interface RowProps {
  variable: Variable;
  /** The names of the other variables. */
  taken: string[];
  isNew: boolean;
  onChange(variable: Variable): string | undefined;
  onRemove(): void;
}

function Value({ variable, onChange }: Pick<RowProps, "variable" | "onChange">) {
  const { write, read } = VARIABLE_TYPES[variable.type];
  const { typed, refusal, type } = useTyped(
    { value: variable.value, onChange: (value = null) => onChange({ ...variable, value }) },
    { write: (value = null) => write(value), read },
  );
  if (variable.type === "boolean")
    return (
      <Switch
        className="h-7 font-mono text-xs"
        label="Value"
        checked={variable.value === true}
        onChange={(value) => onChange({ ...variable, value })}
      >
        {writeText(variable.value)}
      </Switch>
    );
  return (
    <div className="flex flex-col gap-1">
      <Textarea
        mono
        rows={1}
        aria-label="Value"
        aria-invalid={refusal !== undefined || undefined}
        placeholder="Value"
        className="min-h-7 resize-none py-1.25"
        value={typed}
        onChange={({ target }) => type(target.value)}
      />
      <Refusal message={refusal && `${refusal.replace(/\.$/, "")}. The last valid value is in use.`} />
    </div>
  );
}

const Refusal = ({ message }: { message?: string }) =>
  message && (
    <p role="alert" className="text-xs text-danger">
      {message}
    </p>
  );

function VariableRow({ variable, taken, isNew, onChange, onRemove }: RowProps) {
  const { typed, refusal, type } = useTyped(
    { value: variable.name, onChange: (name) => onChange({ ...variable, name: writeText(name) }) },
    {
      write: writeText,
      read(text) {
        const name = text.trim();
        if (name && !taken.includes(name)) return name;
        throw new Error(`${name ? "Another variable has this name" : "Give it a name"}. It is still ${variable.name}.`);
      },
    },
  );
  return (
    <div
      role="group"
      aria-label={`Variable ${variable.name}`}
      className="grid grid-cols-[9rem_6rem_3fr_2fr_auto] items-start gap-1 *:min-w-0"
    >
      <div className="flex flex-col gap-1">
        <Input
          mono
          aria-label="Name"
          aria-invalid={refusal !== undefined || undefined}
          autoFocus={isNew}
          onFocus={({ target }) => isNew && target.select()}
          value={typed}
          onChange={({ target }) => type(target.value)}
        />
        <Refusal message={refusal} />
      </div>
      <Select
        label="Type"
        options={TYPES}
        value={variable.type}
        onChange={(next) => onChange(retype(variable, next))}
      />
      <Value key={variable.type} {...{ variable, onChange }} />
      <Input
        aria-label="Note"
        placeholder="Note"
        value={variable.description ?? ""}
        onChange={({ target }) => onChange(patch(variable, { description: target.value || undefined }))}
      />
      <IconButton label={`Remove ${variable.name}`} icon={<X />} onClick={onRemove} />
    </div>
  );
}

export function Variables() {
  const editor = useEditor();
  const variables = useEditorState((state) => state.flow.variables) ?? [];
  const names = variables.map(({ name }) => name);
  const [added, setAdded] = useState<string>();
  const save = (next: Variable[], coalesce?: string) =>
    editor.edit((flow) => updateFlow(flow, { variables: next.length > 0 ? next : undefined }), {
      coalesce,
      quiet: true,
    });

  function add() {
    let count = names.length + 1;
    while (names.includes(`variable${count}`)) count++;
    setAdded(`variable${count}`);
    save([...variables, { name: `variable${count}`, type: "string", value: "" }]);
  }

  return (
    <Setting
      label="Variables"
      help="Read as vars.name in code, and {{vars.name}} in templates. They are in the flow file, so keep secrets out."
      group
    >
      {variables.map((variable, at) => (
        <VariableRow
          key={at}
          variable={variable}
          taken={names.toSpliced(at, 1)}
          isNew={variable.name === added}
          onChange={(next) => save(variables.with(at, next), `variable ${at}`)}
          onRemove={() => save(variables.toSpliced(at, 1))}
        />
      ))}
      <Button size="sm" icon={<Plus />} className="self-start" onClick={add}>
        Add a variable
      </Button>
    </Setting>
  );
}
