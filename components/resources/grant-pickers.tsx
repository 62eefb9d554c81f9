// The tools, collections and connections that a script may use, for a step and for a saved script.
import type { ComponentProps } from "react";
import { Setting } from "@/components/fields/setting";
import { ANY } from "@/lib/actions/targets";
import { addressOf } from "@/lib/flow/connection-types";
import { toolFunctionName } from "@/lib/script/tool-name";
import { useResources } from "./kinds";
import { NamePicker } from "./name-picker";
import { PageLink, withListNotes } from "./resource-select";

interface PickerProps {
  frame: Omit<ComponentProps<typeof Setting>, "children">;
  names: readonly string[];
  onChange(names: string[]): void;
}

const absentFrom = (items: { name: string }[] | undefined, names: readonly string[]) =>
  items ? names.filter((name) => name !== ANY && !items.some((item) => item.name === name)) : [];

export function ToolsPicker({ frame, names, onChange }: PickerProps) {
  const { items, error } = useResources("tools");
  const calls = names.map((name) => `${toolFunctionName(name)}(…)`).join(", ");
  return (
    <Setting
      {...withListNotes(frame, "tools", error, absentFrom(items, names))}
      width="long"
      help={calls ? `Call with await: ${calls}` : frame.help}
      aside={frame.aside ?? <PageLink href="/settings/tools">Manage</PageLink>}
    >
      <NamePicker
        placeholder="Add a tool"
        empty="This project has no tools yet"
        options={(items ?? []).map(({ name, description }) => ({ value: name, description }))}
        value={names}
        onChange={onChange}
      />
    </Setting>
  );
}

export function CollectionsPicker({ frame, names, onChange }: PickerProps) {
  const { items, error } = useResources("collections");
  const options = (items ?? []).map(({ name, fields }) => ({
    value: name,
    description: fields.map((field) => field.name).join(", "),
  }));
  return (
    <Setting
      {...withListNotes(frame, "collections", error, absentFrom(items, names))}
      width="long"
      help="Those that the script may touch, as far as their rules allow."
      aside={frame.aside ?? <PageLink href="/collections">Manage</PageLink>}
    >
      <NamePicker
        placeholder="Add a collection"
        empty="This project has no collections yet"
        options={[{ value: ANY, label: "All collections", description: "Those made later too" }, ...options]}
        value={names}
        // All of them takes the place of single ones, and the other way round.
        onChange={(chosen) => onChange(chosen.at(-1) === ANY ? [ANY] : chosen.filter((name) => name !== ANY))}
      />
    </Setting>
  );
}

export function ConnectionsPicker({ frame, names, onChange }: PickerProps) {
  const { items, error } = useResources("connections");
  return (
    <Setting
      {...withListNotes(frame, "connections", error, absentFrom(items, names))}
      width="long"
      aside={frame.aside ?? <PageLink href="/settings/connections">Manage</PageLink>}
    >
      <NamePicker
        placeholder="Add a connection"
        empty="This project has no connections yet"
        options={(items ?? []).map((connection) => ({ value: connection.name, description: addressOf(connection) }))}
        value={names}
        onChange={onChange}
      />
    </Setting>
  );
}
