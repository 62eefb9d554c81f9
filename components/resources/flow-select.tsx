import { useQuery } from "@tanstack/react-query";
import { Setting, withNote, type Frame } from "@/components/fields/setting";
import { Select } from "@/components/ui";
import type { FlowSummary } from "@/lib/sdk";
import { allFlowsQuery } from "./all-flows";

interface FlowSelectProps extends Partial<Frame> {
  value: string | undefined;
  onChange(id: string): void;
  describe(flow: FlowSummary): string;
}

export function FlowSelect({ value, onChange, describe, ...frame }: FlowSelectProps) {
  const { data: flows, error } = useQuery(allFlowsQuery);
  const options = (flows ?? []).map((flow) => ({ value: flow.id, label: flow.name, description: describe(flow) }));
  return (
    <Setting
      {...withNote(
        { label: "Flow", ...frame },
        "warning",
        error ? `The flows could not be listed. ${error.message}` : false,
      )}
    >
      <Select
        options={options}
        value={options.some((option) => option.value === value) ? value : undefined}
        placeholder={!flows ? "Loading…" : flows.length === 0 ? "This project has no flows yet" : undefined}
        disabled={flows?.length === 0}
        onChange={(id) => id && onChange(id)}
      />
    </Setting>
  );
}
