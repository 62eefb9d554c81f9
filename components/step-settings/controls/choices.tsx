import { ToggleGroup } from "radix-ui";
import { Segmented, Select, Switch } from "@/components/ui";
import { Setting } from "@/components/fields/setting";
import type { ControlProps } from "./control";

const MAX_SEGMENTS = 3;

// A schema may take other spellings than the options have, such as "post".
const parsed = ({ schema, value, initial }: ControlProps): unknown => schema?.safeParse(value).data ?? value ?? initial;

export function SwitchControl(props: ControlProps) {
  return (
    <Setting {...props.frame} inline>
      <Switch checked={parsed(props) === true} onChange={props.onChange} />
    </Setting>
  );
}

export function SelectControl(props: ControlProps) {
  const { frame, options = [], onChange } = props;
  const value = parsed(props) as string | undefined;
  const isFew = options.length <= MAX_SEGMENTS;
  return (
    <Setting {...frame} width="own" group={isFew}>
      {isFew ? (
        <Segmented label={frame.label} className="self-start" {...{ value, options, onChange }} />
      ) : (
        <Select className="min-w-28" {...{ value, options, onChange }} />
      )}
    </Setting>
  );
}

interface TogglesProps {
  label: string;
  options: NonNullable<ControlProps["options"]>;
  value: string[];
  /** Gets the choices in the order of the options. */
  onChange(value: string[]): void;
}

export function Toggles({ label, options, value, onChange }: TogglesProps) {
  return (
    <ToggleGroup.Root
      type="multiple"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(options.map((option) => option.value).filter((one) => chosen.includes(one)))}
      className="flex flex-wrap gap-1"
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className="h-7 rounded-md border px-2 text-xs font-medium text-muted transition-colors hover:border-line-strong aria-pressed:border-accent/40 aria-pressed:bg-accent-soft aria-pressed:text-accent"
        >
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

export function MultiSelectControl(props: ControlProps) {
  const { frame, options = [], onChange } = props;
  return (
    <Setting {...frame} group>
      <Toggles label={frame.label} value={(parsed(props) ?? []) as string[]} {...{ options, onChange }} />
    </Setting>
  );
}
