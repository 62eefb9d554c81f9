import { useState } from "react";
import { JsonEditor } from "@/components/code-editor";
import { DataView } from "@/components/data-view";
import { FormDialog } from "@/components/resources/form-dialog";
import { useRefresh } from "@/components/resources/kinds";
import { api } from "@/components/account/api";
import { CopyButton, Dialog, RelativeTime, Segmented, useStored } from "@/components/ui";
import { patch } from "@/lib/editor/edits/fields";
import { isJsonObject, jsonEqual, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import type { Collection, CollectionRecord } from "@/lib/sdk";
import { dataOf } from "./field-values";
import { RecordFields } from "./record-fields";
import { useRights } from "./rights";

const VIEWS = [
  { value: "fields", label: "Fields" },
  { value: "json", label: "JSON" },
] as const;

function asObject(typed: Json): Json {
  if (!isJsonObject(typed)) throw new Error("A record is a JSON object");
  return typed;
}

/** Writes only the fields that were edited, so that what a flow wrote to the others in the meantime stays. */
async function saveEdits(collection: string, record: CollectionRecord, data: JsonObject) {
  const changed = Object.entries(data).filter(([name, value]) => !jsonEqual(value, valueAt(record, [name])));
  const dropped = Object.keys(dataOf(record)).filter((name) => !Object.hasOwn(data, name));
  if (dropped.length === 0) return api.records.update(collection, record.id, Object.fromEntries(changed));
  const changes = Object.fromEntries([...changed, ...dropped.map((name) => [name, undefined])]) as JsonObject;
  const now = dataOf(await api.records.get(collection, record.id));
  return api.records.replace(collection, record.id, patch(now, changes));
}

const Facts = ({ record: { id, createdAt, updatedAt } }: { record: CollectionRecord }) => (
  <div className="flex items-center gap-1 text-xs text-faint">
    <span className="truncate font-mono select-all">{id}</span>
    <CopyButton label="Copy the ID" text={id} />
    <span className="ml-auto shrink-0">
      Created <RelativeTime at={createdAt} />, edited <RelativeTime at={updatedAt} />
    </span>
  </div>
);

interface RecordDialogProps {
  collection: Collection;
  /** Absent for a new one. */
  record?: CollectionRecord;
  onClose(): void;
}

function RecordForm({ collection, record, onClose }: RecordDialogProps) {
  const first = record ? dataOf(record) : {};
  const [data, setData] = useState(first);
  const [view, setView] = useStored<"fields" | "json">("record-view", "fields");
  const refresh = useRefresh();

  async function save() {
    await (record ? saveEdits(collection.name, record, data) : api.records.create(collection.name, data));
    await refresh();
  }

  return (
    <FormDialog
      title={record ? `Record in ${collection.name}` : "New record"}
      action={record ? "Save" : "Add record"}
      isChanged={!jsonEqual(data, first)}
      onSubmit={save}
      onClose={onClose}
      footnote={record && <Facts record={record} />}
    >
      {view === "fields" ? (
        <RecordFields fields={collection.fields} data={data} onChange={setData} />
      ) : (
        <div className="min-w-0 basis-full">
          <JsonEditor
            label="Record"
            lines={{ min: 8, max: 22 }}

            interpret={asObject}
            value={data}
            onChange={(next = {}) => setData(next as JsonObject)}
          />
        </div>
      )}
      {/* Last for the keyboard, so that the dialog opens on its first field. */}
      <div className="absolute top-4 right-12">
        <Segmented size="sm" label="Edit the record as" options={VIEWS} value={view} onChange={setView} />
      </div>
    </FormDialog>
  );
}

export function RecordDialog({ collection, record, onClose }: RecordDialogProps) {
  const { may } = useRights(collection);
  if (!record || may("update", record)) return <RecordForm {...{ collection, record, onClose }} />;
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Record in ${collection.name}`}
      description="The collection's rules do not let you change it."
    >
      <div className="h-80 overflow-hidden rounded-lg border">
        <DataView label="Record" value={record} />
      </div>
    </Dialog>
  );
}
