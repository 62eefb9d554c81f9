import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/account/use-role";
import { SettingsCard, SettingsSection } from "./settings-section";
import { Button } from "@/components/ui";
import { KINDS, type ResourceKind } from "@/components/resources/kinds";

interface SettingsListProps {
  kind: ResourceKind;
  title: string;
  description: string;
  onCreate(): void;
  children: ReactNode;
}

/** A section of Settings that lists one kind of resource. */
export function SettingsList({ kind, title, description, onCreate, children }: SettingsListProps) {
  const { noun, deletedBy: role } = KINDS[kind];
  const mayChange = useHasRole(role);
  const create = (
    <Button variant="primary" icon={<Plus />} onClick={onCreate}>
      New {noun}
    </Button>
  );
  return (
    <SettingsSection
      title={title}
      description={mayChange ? description : `${description} Changing them needs the role ${role}.`}
      actions={mayChange && create}
    >
      <SettingsCard>{children}</SettingsCard>
    </SettingsSection>
  );
}
