import { X } from "lucide-react";
import { useState } from "react";
import { FormDialog } from "@/components/resources/form-dialog";
import { useRefresh } from "@/components/resources/kinds";
import { NameField } from "@/components/resources/name-field";
import { useForm } from "@/components/resources/use-form";
import { UsedBy } from "@/components/resources/used-by";
import { useHasRole } from "@/components/account/use-role";
import { useRights } from "./rights";
import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { Checkbox, cn, IconButton, Input, Select } from "@/components/ui";
import type { Collection, CollectionField } from "@/lib/sdk";
import { collectionChangesSchema, FIELD_TYPES } from "@/lib/sdk/collections";
import { TYPE_LABELS } from "./field-values";
import { changeCollection, merge } from "./merge";

interface Row extends Required<CollectionField> {
  id: number;
  unique: boolean;
}

const TYPES = FIELD_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }));
const LINE =
  "grid grid-cols-[1fr_5.5rem_3rem_2.5rem_1.75rem] md:grid-cols-[1fr_8rem_4rem_3.5rem_1.75rem] items-center justify-items-center gap-1.5";

const blankRow = (id: number): Row => ({ id, name: "", type: "string", required: false, unique: false });

/** A unique field need not be declared. It is shown as one that takes any value. */
function rowsOf({ fields, unique }: Pick<Collection, "fields" | "unique">): Row[] {
  const undeclared = unique.filter((name) => !fields.some((field) => field.name === name));
  const all: CollectionField[] = [...fields, ...undeclared.map((name) => ({ name, type: "json" as const }))];
  const rows = all.map((field, id) => ({ ...blankRow(id), ...field, unique: unique.includes(field.name) }));
  return [...rows, blankRow(rows.length)];
}

const byName = (rows: Row[]) =>
  new Map(
    rows
      .filter(({ name }) => name.trim())
      .map(({ id, ...row }) => [row.name.trim(), { ...row, name: row.name.trim() }]),
  );

function definitionOf(rows: Omit<Row, "id">[], uniqueBefore: string[] = []) {
  const unique = rows.filter((row) => row.unique).map(({ name }) => name);
  return {
    fields: rows.map(({ name, type, required }) => ({ name, type, ...(required && { required }) })),
    // The first of them has the index, so their order stays.
    unique: [...new Set([...uniqueBefore.filter((name) => unique.includes(name)), ...unique])],
  };
}

/** Typing in the blank last row adds a field. */
function FieldRows({ rows, onChange }: { rows: Row[]; onChange(rows: Row[]): void }) {
  function change(id: number, changes: Partial<Row>) {
    const next = rows.map((row) => (row.id === id ? { ...row, ...changes } : row));
    const last = next.at(-1) as Row;
    onChange(last.name ? [...next, blankRow(last.id + 1)] : next);
  }
  return (
    <div role="group" aria-label="Fields" className="flex flex-col gap-1">
      <div aria-hidden className={cn(LINE, "text-2xs whitespace-nowrap text-faint")}>
        <span className="w-full">Name</span>
        <span className="w-full">Type</span>
        <span>Required</span>
        <span>Unique</span>
      </div>
      {rows.map(({ id, name, type, required, unique }, at) => (
        <div key={id} className={LINE}>
          <Input
            mono
            aria-label={`Name ${at + 1}`}
            placeholder={at === 0 ? "e.g. email" : "Add another"}
            value={name}
            onChange={({ target }) => change(id, { name: target.value })}
          />
          <Select label={`Type ${at + 1}`} options={TYPES} value={type} onChange={(to) => change(id, { type: to })} />
          <Checkbox label={`Required ${at + 1}`} checked={required} onChange={(to) => change(id, { required: to })} />
          <Checkbox label={`Unique ${at + 1}`} checked={unique} onChange={(to) => change(id, { unique: to })} />
          {at < rows.length - 1 && (
            <IconButton
              label={`Remove ${name || "this row"}`}
              icon={<X />}
              onClick={({ currentTarget }) => {
                // The button goes with its row, so the focus moves on to the next.
                currentTarget.parentElement?.nextElementSibling?.querySelector("input")?.focus();
                onChange(rows.filter((row) => row.id !== id));
              }}
            />
          )}
        </div>
      ))}
    </div>
  );
}

interface FieldsDialogProps {
  /** Absent for a new one. */
  collection?: Collection;
  onSaved?(collection: Collection): void;
  onClose(): void;
}

export function FieldsDialog({ collection, onSaved, onClose }: FieldsDialogProps) {
  const [first] = useState(() => rowsOf(collection ?? { fields: [], unique: [] }));
  const { values, set, text, isChanged } = useForm({ name: "", rows: first });
  const { scope } = useRights(collection ?? { rules: {} });
  const mayChange = useHasRole("editor") && scope("read") === "all" && scope("update") === "all";
  const refresh = useRefresh();

  async function save() {
    const typed = definitionOf(values.rows.filter(({ name }) => name.trim()));
    const [fault] = collectionChangesSchema.safeParse(typed).error?.issues ?? [];
    if (fault?.code === "custom") throw new Error(`${fault.message}.`);
    const saved = await (collection
      ? changeCollection(collection.id, (now) =>
          definitionOf([...merge(byName(first), byName(values.rows), byName(rowsOf(now))).values()], now.unique),
        )
      : api.collections.create({ name: values.name, ...typed }));
    await refresh();
    onSaved?.(saved);
  }

  const help =
    "Fields check what is written, and complete in the code editor. A record may have others too. The unique fields together identify a record, which upsert needs.";
  return (
    <FormDialog
      title={collection ? `Fields of ${collection.name}` : "New collection"}
      description={collection && "Renaming or removing a field here does not change the records."}
      action={mayChange ? (collection ? "Save" : "Add collection") : undefined}
      onSubmit={save}
      {...{ isChanged, onClose }}
      footnote={collection && <UsedBy kind="collections" id={collection.id} />}
    >
      {!collection && <NameField placeholder="e.g. orders" help="Scripts use it by this name." {...text("name")} />}
      <Setting label={collection ? "Fields" : "Fields (optional)"} help={help} group>
        <FieldRows rows={values.rows} onChange={(rows) => set({ rows })} />
      </Setting>
    </FormDialog>
  );
}
