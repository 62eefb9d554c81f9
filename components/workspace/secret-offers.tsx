import { useHasRole } from "@/components/account/use-role";
import { SecretDialog } from "@/components/resources/secret-dialog";
import { Button, Dialog } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import { findStep } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import { mapTemplates } from "@/lib/flow/template-syntax";
import { useEditor } from "@/components/editor/editor-context";
import { offerSecrets, useOffers } from "@/components/editor/pasted-curl";

export function SecretOffers() {
  const editor = useEditor();
  const { stepKey, secrets } = useOffers();
  const mayAdd = useHasRole("owner");
  const [offer, ...others] = secrets;
  if (!offer) return null;

  const follow = (name: string) =>
    editor.edit((flow) => {
      const { config = {} } = findStep(flow, stepKey)?.step ?? {};
      const renamed = mapTemplates(config, (text) =>
        text.replaceAll(`{{secrets.${offer.name}}}`, `{{secrets.${name}}}`),
      );
      return name === offer.name ? flow : updateConfig(flow, stepKey, renamed as JsonObject);
    });

  if (mayAdd)
    return (
      <SecretDialog key={offer.name} draft={offer} onSaved={follow} onClose={() => offerSecrets(stepKey, others)} />
    );
  const close = () => offerSecrets(stepKey, []);
  return (
    <Dialog open title="The step needs a secret" onOpenChange={close} footer={<Button onClick={close}>Done</Button>}>
      <p>
        Everyone in the project can read a flow, so the command's credential was left out. Ask an owner to add{" "}
        {secrets.map(({ name }) => name).join(" and ")} under Settings, Secrets
        {offer.hosts.length > 0 && `, for the host ${offer.hosts.join()}`}.
      </p>
    </Dialog>
  );
}
