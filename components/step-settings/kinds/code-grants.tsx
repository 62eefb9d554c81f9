// What a script is given beyond its data.
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { CollectionsPicker, ConnectionsPicker, ToolsPicker } from "@/components/resources/grant-pickers";
import { infoQuery } from "@/components/account/api";
import { Chip, TagInput } from "@/components/ui";
import { jsonEqual } from "@/lib/flow/json";
import { STYLES } from "@/lib/script/styles";
import { PUBLIC_ENV_PREFIX, refusedEnvMessage, type CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { Setting, withNote } from "@/components/fields/setting";
import { throughName } from "./code-fields";
import { useSavedScript } from "./saved-script";

export function ToolsControl({ frame, value, config, onChange }: ControlProps) {
  const brought = useSavedScript((config as CodeConfig).scriptId)?.tools?.join(", ");
  const help = brought ? `The saved script brings ${brought}.` : frame.help;
  return <ToolsPicker frame={{ ...frame, help }} names={(value ?? []) as string[]} onChange={onChange} />;
}

export function CollectionsControl({ frame, value, config, onChange }: ControlProps) {
  const { style, scriptId } = config as CodeConfig;
  const script = useSavedScript(scriptId);
  const usual = script?.collections ?? STYLES[script?.style ?? style].defaultCollections ?? [];
  return (
    <CollectionsPicker
      frame={frame}
      names={(value ?? usual) as string[]}
      onChange={(next) => onChange(jsonEqual(next, [...usual]) ? undefined : next)}
    />
  );
}

export const ConnectionsControl = ({ frame, value, onChange }: ControlProps) => (
  <ConnectionsPicker frame={frame} names={(value ?? []) as string[]} onChange={onChange} />
);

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
