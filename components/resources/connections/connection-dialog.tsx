import { useHasRole } from "@/components/account/use-role";
import { FormDialog } from "../form-dialog";
import { useRefresh } from "../kinds";
import { NameField } from "../name-field";
import { useForm } from "../use-form";
import { UsedBy } from "../used-by";
import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { Input, Select } from "@/components/ui";
import type { Connection, NewConnection } from "@/lib/sdk";
import { AuthFields } from "./auth-fields";
import { AUTH_TYPES, authOf, HIDDEN, valuesOf } from "./connection-form";

interface ConnectionDialogProps {
  /** Absent for a new one. */
  connection?: Connection;
  onSaved?(name: string): void;
  onClose(): void;
}

export function ConnectionDialog({ connection, onSaved, onClose }: ConnectionDialogProps) {
  const form = useForm(valuesOf(connection));
  const { values, set, text, isChanged } = form;
  const stored = connection?.auth.type === values.type ? connection : undefined;
  const mayChange = useHasRole("owner");
  const refresh = useRefresh();

  async function save() {
    const { name, baseUrl } = values;
    const auth = authOf(values, stored);
    const saved = await (connection
      ? api.connections.update(connection.id, { baseUrl, auth })
      : api.connections.create({ name, baseUrl, auth: auth as NewConnection["auth"] }));
    await refresh();
    onSaved?.(saved.name);
  }

  return (
    <FormDialog
      title={connection?.name ?? "New connection"}
      action={mayChange ? (connection ? "Save" : "Add connection") : undefined}
      onSubmit={save}
      {...{ isChanged, onClose }}
      footnote={connection && <UsedBy kind="connections" id={connection.id} />}
    >
      {!connection && <NameField placeholder="e.g. shop" help="Steps choose it by this name." {...text("name")} />}
      <Setting
        label="Base URL"
        help={
          values.baseUrl.includes(HIDDEN)
            ? `${HIDDEN} stands for a stored value, which is kept.`
            : "A step's URL may be relative to it. The credentials go only to this origin. For a key in its path, write {{secrets.NAME}}."
        }
      >
        <Input mono required placeholder="e.g. https://api.example.com/v1" {...text("baseUrl")} />
      </Setting>
      <Setting label="Authentication">
        <Select options={AUTH_TYPES} value={values.type} onChange={(type) => set({ type })} />
      </Setting>
      <AuthFields {...{ form, stored }} />
    </FormDialog>
  );
}
