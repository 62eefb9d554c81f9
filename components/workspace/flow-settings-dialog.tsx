import { FlowSettings } from "@/components/step-settings";
import { Button, Dialog } from "@/components/ui";
import { openDialog } from "@/components/editor/panels";

const close = () => openDialog(null);

export function FlowSettingsDialog() {
  return (
    <Dialog open onOpenChange={close} title="Flow settings" size="lg" footer={<Button onClick={close}>Done</Button>}>
      <FlowSettings />
    </Dialog>
  );
}
