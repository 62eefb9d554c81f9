import { Plus } from "lucide-react";
import { useState, type ComponentType } from "react";
import { useHasRole } from "@/components/account/use-role";
import { ResourceSelect } from "@/components/resources/resource-select";
import { ConnectionDialog } from "@/components/resources/connections/connection-dialog";
import { SecretDialog } from "@/components/resources/secret-dialog";
import { Button } from "@/components/ui";
import type { Frame } from "@/components/fields/setting";
import { addressOf } from "@/lib/flow/connection-types";
import type { ControlProps } from "./control";

interface MakeNewProps {
  noun: string;
  Form: ComponentType<{ onSaved(name: string): void; onClose(): void }>;
  onSaved(name: string): void;
}

/** Lets an owner add one without leaving the step. */
function MakeNew({ noun, Form, onSaved }: MakeNewProps) {
  const [isOpen, setOpen] = useState(false);
  if (!useHasRole("owner")) return <span className="text-xs font-normal text-faint">Owners add {noun}s</span>;
  return (
    <>
      <Button size="sm" variant="ghost" icon={<Plus />} onClick={() => setOpen(true)}>
        New {noun}
      </Button>
      {isOpen && <Form onSaved={onSaved} onClose={() => setOpen(false)} />}
    </>
  );
}

export function ConnectionControl({ frame, connectionTypes = ["http"], value, initial, onChange }: ControlProps) {
  const aside = frame.aside ?? <MakeNew noun="connection" Form={ConnectionDialog} onSaved={(name) => onChange(name)} />;
  return (
    <ResourceSelect
      kind="connections"
      frame={{ ...frame, aside }}
      optional={initial === undefined}
      value={value as string | undefined}
      onChange={onChange}
      describe={addressOf}
      only={({ type }) => connectionTypes.includes(type)}
    />
  );
}

export const SecretSelect = (props: { frame: Frame; value: string; onChange(name?: string): void }) => (
  <ResourceSelect
    {...props}
    kind="secrets"
    width="long"
    frame={{ ...props.frame, aside: <MakeNew noun="secret" Form={SecretDialog} onSaved={props.onChange} /> }}
    describe={() => ""}
  />
);
