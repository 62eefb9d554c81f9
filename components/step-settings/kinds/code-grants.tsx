// What a script is given beyond its data.
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useResources } from "@/components/resources/kinds";
import { NamePicker } from "@/components/resources/name-picker";
import { PageLink, withListNotes } from "@/components/resources/resource-select";
import { infoQuery } from "@/components/account/api";
import { Chip, TagInput } from "@/components/ui";
import { ANY } from "@/lib/actions/targets";
import { jsonEqual } from "@/lib/flow/json";
import { STYLES } from "@/lib/script/styles";
import { toolFunctionName } from "@/lib/script/tool-name";
import { PUBLIC_ENV_PREFIX, refusedEnvMessage, type CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { Setting, withNote } from "@/components/fields/setting";
import { throughName } from "./code-fields";
import { useSavedScript } from "./saved-script";

const absentFrom = (items: { name: string }[] | undefined, names: readonly string[]) =>
  items ? names.filter((name) => name !== ANY && !items.some((item) => item.name === name)) : [];

export function ToolsControl({ frame, value, onChange }: ControlProps) {
  const { items, error } = useResources("tools");
  const names = (value ?? []) as string[];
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

export function CollectionsControl({ frame, value, config, onChange }: ControlProps) {
  const { items, error } = useResources("collections");
  const { style, scriptId } = config as CodeConfig;
  const usual = STYLES[useSavedScript(scriptId)?.style ?? style].defaultCollections ?? [];
  const names = (value ?? usual) as string[];
  const options = (items ?? []).map(({ name, fields }) => ({
    value: name,
    description: fields.map((field) => field.name).join(", "),
  }));

  function choose(chosen: string[]) {
    // All of them takes the place of single ones, and the other way round.
    const next = chosen.at(-1) === ANY ? [ANY] : chosen.filter((name) => name !== ANY);
    onChange(jsonEqual(next, [...usual]) ? undefined : next);
  }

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
        onChange={choose}
      />
    </Setting>
  );
}

/** A name can also be typed, since the server that will run the flow may have others. */
export function PublicVariables(props: ControlProps) {
  const known = useQuery(infoQuery).data?.publicVariables;
  const names = (props.value ?? []) as string[];
  const offered = known?.filter((name) => !names.includes(name)) ?? [];
  const unset = known ? names.filter((name) => !known.includes(name)).join(", ") : "";
  return (
    <Setting {...withNote(throughName("$env", props), "warning", unset && `Not set on this server: ${unset}.`)}>
      <TagInput
        placeholder={`${PUBLIC_ENV_PREFIX}NAME, then Enter`}
        value={names}
        validate={(name) => refusedEnvMessage([name])}
        onChange={props.onChange}
      />
      {offered.length > 0 && (
        <div className="flex flex-wrap gap-1 font-mono">
          {offered.map((name) => (
            <Chip
              key={name}
              icon={<Plus />}
              aria-label={`Add ${name}`}
              onClick={() => props.onChange([...names, name])}
            >
              {name}
            </Chip>
          ))}
        </div>
      )}
    </Setting>
  );
}
