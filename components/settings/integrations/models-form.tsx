import { useState, type FormEvent } from "react";
import { PageLink, ResourceSelect } from "@/components/resources/resource-select";
import { Setting, SETTING_LINES } from "@/components/fields/setting";
import { Badge, Button, confirm, Notice, Select, TagInput, toast } from "@/components/ui";
import { addressOf } from "@/lib/flow/connection-types";
import { jsonEqual } from "@/lib/flow/json";
import { MODEL_APIS, modelNameSchema, type ModelSettings } from "@/lib/sdk/integrations";
import { SettingsCard, SettingsSection } from "../settings-section";
import { API_LABELS } from "./api-labels";
import { useIntegrationChange } from "@/components/resources/integration-queries";

const EMPTY: ModelSettings = { connection: "", api: "openai-chat", names: [], default: "" };
const API_OPTIONS = MODEL_APIS.map((value) => ({ value, label: API_LABELS[value] }));

export function ModelsForm({ saved }: { saved: ModelSettings | null }) {
  const [draft, setDraft] = useState<ModelSettings>();
  const models = draft ?? saved ?? EMPTY;
  const set = (changes: Partial<ModelSettings>) => setDraft({ ...models, ...changes });
  const { mutate, isPending, error } = useIntegrationChange();

  function save(event: FormEvent) {
    event.preventDefault();
    mutate({ models }, { onSuccess: () => (setDraft(undefined), toast.success("The models are saved")) });
  }

  async function turnOff() {
    const description = "Steps that have Model access on will fail. The connection stays.";
    if (await confirm({ title: "Remove the models?", description, action: "Remove", danger: true }))
      mutate({ models: null }, { onSuccess: () => setDraft(undefined) });
  }

  const setNames = (names: string[]) =>
    set({ names, default: names.includes(models.default) ? models.default : (names[0] ?? "") });
  const isReady = models.connection !== "" && models.names.length > 0 && !jsonEqual(models, saved);
  return (
    <SettingsSection
      title="Models"
      description="Container steps with Model access on reach these through a gateway. The connection's key never enters a container."
      actions={<Badge tone={saved ? "success" : "neutral"}>{saved ? "Set up" : "Not set up"}</Badge>}
    >
      <SettingsCard>
        <form className="flex flex-col gap-4 p-5" onSubmit={save}>
          <div className={SETTING_LINES}>
            <ResourceSelect
              kind="connections"
              frame={{
                label: "Connection",
                help: "The provider's address and key.",
                aside: <PageLink href="/settings/connections">Connections</PageLink>,
              }}
              value={models.connection}
              describe={addressOf}
              only={({ type }) => type === "http"}
              onChange={(connection = "") => set({ connection })}
            />
            <Setting label="API" help="What the provider speaks." width="long">
              <Select options={API_OPTIONS} value={models.api} onChange={(api) => set({ api })} />
            </Setting>
          </div>
          <div className={SETTING_LINES}>
            <Setting label="Allowed models" help="Their ids, as the provider writes them." width="long">
              <TagInput
                placeholder="Type a model's id, then Enter"
                value={models.names}
                validate={(name) => modelNameSchema.safeParse(name).error?.issues[0]?.message}
                onChange={setNames}
              />
            </Setting>
            <Setting label="Default model" help="For a request or an agent that names none." width="long">
              <Select
                options={models.names.map((value) => ({ value, label: value }))}
                value={models.default}
                disabled={models.names.length === 0}
                // Inside a form, the list reports an empty choice while its options change.
                onChange={(name) => name && set({ default: name })}
              />
            </Setting>
          </div>
          {error && <Notice tone="danger">{error.message}</Notice>}
          <div className="flex gap-2">
            <Button type="submit" variant="primary" loading={isPending} disabled={!isReady}>
              Save models
            </Button>
            {saved && <Button onClick={turnOff}>Remove models</Button>}
          </div>
        </form>
      </SettingsCard>
    </SettingsSection>
  );
}
