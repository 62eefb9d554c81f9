import { Dices } from "lucide-react";
import { useHasRole } from "@/components/account/use-role";
import { CredentialInput } from "./credential-input";
import { FormDialog } from "./form-dialog";
import { HostsInput, SUBDOMAIN_HELP } from "./hosts-input";
import { useRefresh } from "./kinds";
import { NameField } from "./name-field";
import { useForm } from "./use-form";
import { UsedBy } from "./used-by";
import { api } from "@/components/account/api";
import { Setting, withNote } from "@/components/fields/setting";
import { Button, CopyButton } from "@/components/ui";
import type { Secret } from "@/lib/sdk";
import { newSecretSchema } from "@/lib/sdk/secrets";

const randomValue = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, "0")).join("");

interface SecretDialogProps {
  /** Absent for a new one. */
  secret?: Secret;
  /** What a new one starts with. */
  draft?: { name: string; value?: string; hosts?: string[] };
  onSaved?(name: string): void;
  onClose(): void;
}

export function SecretDialog({ secret, draft, onSaved, onClose }: SecretDialogProps) {
  const { values, set, text, isChanged } = useForm({ name: "", value: "", hosts: secret?.hosts ?? [], ...draft });
  const { value, hosts } = values;
  const mayChange = useHasRole("owner");
  const refresh = useRefresh();

  async function save() {
    const saved = await (secret
      ? api.secrets.update(secret.id, { hosts, value: value || undefined })
      : api.secrets.create(values));
    await refresh();
    onSaved?.(saved.name);
  }

  const valueTools = (
    <>
      {value && <CopyButton label="Copy the value" text={value} />}
      <Button size="sm" variant="ghost" icon={<Dices />} onClick={() => set({ value: randomValue() })}>
        Generate
      </Button>
    </>
  );
  const hostsHelp =
    hosts.length > 0 ? SUBDOMAIN_HELP : "With none it is sent nowhere, and can still check webhook calls.";
  const anywhere = hosts.includes("*") && "With *, any editor can send it to a server of their own.";
  return (
    <FormDialog
      title={secret?.name ?? "New secret"}
      description={
        draft?.value
          ? "The pasted command has a credential. As a secret it stays out of the flow, which everyone in the project can read."
          : secret && `An HTTP step reads it as {{secrets.${secret.name}}}.`
      }
      action={mayChange ? (secret ? "Save" : "Add secret") : undefined}
      onSubmit={save}
      {...{ isChanged, onClose }}
      footnote={secret && <UsedBy kind="secrets" id={secret.id} />}
    >
      {!secret && (
        <NameField
          schema={newSecretSchema.shape.name}
          placeholder="e.g. SHOP_KEY"
          help={`An HTTP step reads it as {{secrets.${values.name.trim() || "NAME"}}}.`}
          {...text("name")}
        />
      )}
      {mayChange && (
        <Setting
          label={secret ? "New value" : "Value"}
          help="It is never shown again once it is saved."
          aside={valueTools}
        >
          <CredentialInput
            required={!secret}
            autoFocus={!!secret}
            placeholder={secret && "Leave empty to keep the value"}
            {...text("value")}
          />
        </Setting>
      )}
      <Setting {...withNote({ label: "Hosts that may receive it", help: hostsHelp }, "warning", anywhere)}>
        <HostsInput value={hosts} onChange={(next) => set({ hosts: next })} />
      </Setting>
    </FormDialog>
  );
}
