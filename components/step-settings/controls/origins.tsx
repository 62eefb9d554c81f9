import { Setting } from "@/components/fields/setting";
import { TagInput } from "@/components/ui";
import { originFault, originOf } from "@/lib/steps/trigger/origins";
import type { ControlProps } from "./control";

/** A pasted URL is cut down to its origin. */
export function OriginsControl({ frame, value, placeholder, onChange }: ControlProps) {
  const origins = Array.isArray(value) ? value.map(String) : [];
  return (
    <Setting {...frame}>
      <TagInput
        placeholder={origins.length > 0 ? "Add another" : placeholder}
        value={origins}
        validate={originFault}
        onChange={(entries) => onChange([...new Set(entries.map((entry) => originOf(entry) ?? entry))])}
      />
    </Setting>
  );
}
