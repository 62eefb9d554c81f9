import { ListFilter, X } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { previewOf } from "@/components/data-view";
import { Button, Chip, Field, Input, Popover, Select } from "@/components/ui";
import { messageOf } from "@/lib/flow/step-error";
import type { CollectionField } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";
import { OPERATORS, readCondition, takesValue, withCondition, type Condition, type Operator } from "./field-values";

const OPERATOR_OPTIONS = Object.entries(OPERATORS).map(([value, label]) => ({ value: value as Operator, label }));

interface FilterBarProps {
  columns: readonly string[];
  fields: readonly CollectionField[];
  conditions: readonly Condition[];
  onChange(conditions: Condition[]): void;
}

function helpFor(field: string, operator: Operator, type: string | undefined) {
  if (operator === "$in") return "Several values, with commas between them.";
  if (field === "createdAt" || field === "updatedAt")
    return "A whole day in UTC, as in 2026-01-31, or a time, as in 2026-01-31 09:30+01:00.";
  return type ? undefined : 'Put a number in quotes to find it as text, as in "12".';
}

function NewCondition({ columns, fields, conditions, onChange }: FilterBarProps) {
  // A field with no name cannot be an option.
  const names = [...columns.filter(Boolean), ...SYSTEM_FIELDS];
  const [field, setField] = useState(names[0] ?? "id");
  const [operator, setOperator] = useState<Operator>("$eq");
  const [text, setText] = useState("");
  const [refusal, setRefusal] = useState<string>();
  const type = SYSTEM_FIELDS.some((own) => own === field) ? "string" : fields.find(({ name }) => name === field)?.type;

  function add(event: SubmitEvent) {
    event.preventDefault();
    try {
      onChange(withCondition(conditions, readCondition(field, type, operator, text)));
    } catch (error) {
      setRefusal(messageOf(error));
    }
  }

  return (
    <form onSubmit={add} className="grid grid-cols-[minmax(0,1fr)_8rem] gap-3">
      <Field label="Field">
        <Select options={names.map((name) => ({ value: name, label: name }))} value={field} onChange={setField} />
      </Field>
      <Field label="Test">
        <Select options={OPERATOR_OPTIONS} value={operator} onChange={setOperator} />
      </Field>
      {takesValue(operator) && (
        <Field label="Value" className="col-span-2" error={refusal} help={helpFor(field, operator, type)}>
          <Input mono value={text} onChange={({ target }) => setText(target.value)} />
        </Field>
      )}
      <Button type="submit" variant="primary" className="col-start-2">
        Add filter
      </Button>
    </form>
  );
}

export function FilterBar(props: FilterBarProps) {
  const { conditions, onChange } = props;
  const [isOpen, setOpen] = useState(false);

  function add(next: Condition[]) {
    setOpen(false);
    onChange(next);
  }

  const trigger = (
    <Button variant="ghost" icon={<ListFilter />}>
      Filter
    </Button>
  );
  return (
    <>
      <Popover label="Add a filter" className="w-88" trigger={trigger} open={isOpen} onOpenChange={setOpen}>
        <NewCondition {...props} onChange={add} />
      </Popover>
      {conditions.map((condition) => {
        const { field, operator, value } = condition;
        const words = `${field} ${OPERATORS[operator]}${takesValue(operator) ? ` ${previewOf(value, 40)}` : ""}`;
        return (
          <Chip
            key={words}
            tone="accent"
            aria-label={`Remove the filter ${words}`}
            onClick={() => onChange(conditions.filter((other) => other !== condition))}
          >
            {words}
            <X />
          </Chip>
        );
      })}
    </>
  );
}
