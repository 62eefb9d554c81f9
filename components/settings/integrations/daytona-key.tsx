import { useState, type FormEvent } from "react";
import { CredentialInput } from "@/components/resources/credential-input";
import { Badge, Button, confirm, Field, toast } from "@/components/ui";
import type { Integrations } from "@/lib/sdk";
import { SettingsCard, SettingsSection } from "../settings-section";
import { useIntegrationChange } from "@/components/resources/integration-queries";

export function DaytonaKey({ projectKey, serverKey }: Integrations["daytona"]) {
  const [key, setKey] = useState("");
  const { mutate, isPending, error } = useIntegrationChange();

  function save(event: FormEvent) {
    event.preventDefault();
    mutate({ daytonaKey: key }, { onSuccess: () => (setKey(""), toast.success("The Daytona key is saved")) });
  }

  async function remove() {
    const description = `Steps on Daytona will ${serverKey ? "use the server's key" : "fail until there is another"}.`;
    if (await confirm({ title: "Remove the Daytona key?", description, action: "Remove", danger: true }))
      mutate({ daytonaKey: null });
  }

  const state = projectKey ? "Using this project's key" : serverKey ? "Using the server's key" : "No key";
  return (
    <SettingsSection
      title="Daytona"
      description="Code steps on the Daytona runtime run in remote sandboxes, in the account that this key belongs to."
      actions={<Badge tone={projectKey || serverKey ? "success" : "neutral"}>{state}</Badge>}
    >
      <SettingsCard>
        <form className="flex flex-col gap-4 p-5" onSubmit={save}>
          <Field label="API key" help="It is stored encrypted, and never shown again." error={error?.message}>
            <CredentialInput
              required
              placeholder={projectKey ? "Enter a new key to replace the saved one" : undefined}
              value={key}
              onChange={({ target }) => setKey(target.value)}
            />
          </Field>
          <div className="flex gap-2">
            <Button type="submit" variant="primary" loading={isPending} disabled={!key.trim()}>
              Save key
            </Button>
            {projectKey && <Button onClick={remove}>Remove key</Button>}
          </div>
        </form>
      </SettingsCard>
    </SettingsSection>
  );
}
