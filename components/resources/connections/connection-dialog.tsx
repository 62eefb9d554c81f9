import { useState } from "react";
import { useHasRole } from "@/components/account/use-role";
import type { ConnectionType } from "@/lib/flow/connection-types";
import type { Connection } from "@/lib/sdk";
import { FormDialog } from "../form-dialog";
import { useRefresh } from "../kinds";
import { NameField } from "../name-field";
import { UsedBy } from "../used-by";
import type { ConnectionValues } from "./connection-form";
import { useHttpForm } from "./http-form";

interface ConnectionDialogProps {
  /** Absent for a new one. */
  connection?: Connection;
  /** Those that a new one may have. All unless given. */
  types?: readonly ConnectionType[];
  /** What a new one to an HTTP API starts with. */
  draft?: Partial<ConnectionValues> & { name?: string };
  onSaved?(name: string, connection: Connection): void;
  onClose(): void;
}

export function ConnectionDialog({ connection, draft, onSaved, onClose }: ConnectionDialogProps) {
  const [name, setName] = useState(draft?.name ?? "");
  const form = useHttpForm(connection?.type === "http" ? connection : undefined, draft);
  const mayChange = useHasRole("owner");
  const refresh = useRefresh();

  async function save() {
    const saved = await form.save(name);
    await refresh();
    onSaved?.(saved.name, saved);
  }

  return (
    <FormDialog
      title={connection?.name ?? "New connection"}
      action={mayChange ? (connection ? "Save" : "Add connection") : undefined}
      onSubmit={save}
      isChanged={form.isChanged || name !== (draft?.name ?? "")}
      onClose={onClose}
      footnote={connection && <UsedBy kind="connections" id={connection.id} />}
    >
      {!connection && (
        <NameField
          placeholder="e.g. shop"
          help="Steps choose it by this name."
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      {form.fields}
    </FormDialog>
  );
}
