import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useHasRole } from "@/components/account/use-role";
import { useResources } from "@/components/resources/kinds";
import { ResourceSelect } from "@/components/resources/resource-select";
import { ConnectionDialog } from "@/components/resources/connections/connection-dialog";
import { SecretDialog } from "@/components/resources/secret-dialog";
import { Button } from "@/components/ui";
import type { Frame } from "@/components/fields/setting";
import { addressOf } from "@/lib/flow/connection-types";
import type { Connection } from "@/lib/sdk";
import { draftOfStep } from "../text/connection-draft";
import type { ControlProps } from "./control";

interface MakeNewProps {
  noun: string;
  dialog(onClose: () => void): ReactNode;
}

/** Lets an owner add one without leaving the step. */
function MakeNew({ noun, dialog }: MakeNewProps) {
  const [isOpen, setOpen] = useState(false);
  if (!useHasRole("owner")) return <span className="text-xs font-normal text-faint">Owners add {noun}s</span>;
  return (
    <>
      <Button size="sm" variant="ghost" icon={<Plus />} onClick={() => setOpen(true)}>
        New {noun}
      </Button>
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}

export function ConnectionControl(props: ControlProps) {
  const { frame, connectionTypes = ["http"], value, initial, config = {}, onChange, changeConfig } = props;
  const { items } = useResources("connections");
  function dialog(onClose: () => void) {
    const { draft, changesFor } = draftOfStep(config);
    const onSaved = (name: string, saved: Connection) =>
      draft && changeConfig ? changeConfig({ connection: name, ...changesFor(saved) }) : onChange(name);
    // An example, or a flow from another server, names the connection that it lacks.
    const lacking = typeof value === "string" && value && !items?.some(({ name }) => name === value) && { name: value };
    return <ConnectionDialog types={connectionTypes} draft={{ ...draft, ...lacking }} {...{ onSaved, onClose }} />;
  }
  const aside = frame.aside ?? <MakeNew noun="connection" dialog={dialog} />;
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

export function SecretSelect(props: { frame: Frame; value: string; onChange(name?: string): void }) {
  const { items } = useResources("secrets");
  const draft = items?.some(({ name }) => name === props.value) ? undefined : { name: props.value };
  const dialog = (onClose: () => void) => <SecretDialog onSaved={props.onChange} {...{ draft, onClose }} />;
  return (
    <ResourceSelect
      {...props}
      kind="secrets"
      width="long"
      frame={{ ...props.frame, aside: <MakeNew noun="secret" dialog={dialog} /> }}
      describe={() => ""}
    />
  );
}
