import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { api } from "@/components/account/api";
import { Chip, Select, StatusIcon, statusLabel, type SelectOption } from "@/components/ui";
import { RUN_STATUSES } from "@/lib/flow/record";
import { RANGES, type Filters } from "./filters";
import { formatSpan } from "./run-chart";
import { SOURCES } from "./source";

/** Sets parameters of the page's address. `null` removes one. */
export type SetFilters = (changes: Record<string, string | null>) => void;

const ANY = "any";
const STATUSES = RUN_STATUSES.map((status) => ({
  value: status,
  label: statusLabel(status),
  icon: (
    <span aria-hidden>
      <StatusIcon status={status} className="animate-none" />
    </span>
  ),
}));
const TESTS = [
  { value: "none", label: "Without tests" },
  { value: "only", label: "Only tests" },
];
const STARTS = Object.entries(SOURCES).map(([value, look]) => ({ value, ...look }));

export function FilterBar({
  filters,
  onChange,
  hasFlows,
}: {
  filters: Filters;
  onChange: SetFilters;
  hasFlows: boolean;
}) {
  const { data: flows = [] } = useQuery({
    queryKey: ["flows", "names"],
    queryFn: async ({ signal }) => (await api.flows.list({ limit: 1000 }, { signal })).data,
    enabled: hasFlows,
  });

  const filter = (name: string, label: string, any: string, value: string | undefined, options: SelectOption[]) => (
    <Select
      label={label}
      variant="ghost"
      value={value ?? ANY}
      onChange={(next) => onChange({ [name]: next === ANY ? null : next })}
      options={[{ value: ANY, label: any }, ...options]}
      className={value ? "max-w-56 bg-active text-fg" : undefined}
    />
  );

  return (
    <>
      {hasFlows &&
        filter(
          "flow",
          "Flow",
          "All flows",
          filters.flowId,
          flows.map(({ id, name }) => ({ value: id, label: name })),
        )}
      {filter("status", "Status", "Any status", filters.status, STATUSES)}
      {filter("source", "Trigger", "Any trigger", filters.source, STARTS)}
      {filter(
        "tests",
        "Tests",
        "With tests",
        filters.isTest === undefined ? undefined : filters.isTest ? "only" : "none",
        TESTS,
      )}
      <span className="flex-1" />
      {filters.bucket !== undefined && (
        <Chip tone="accent" icon={<X />} title="Show the whole period" onClick={() => onChange({ bucket: null })}>
          {formatSpan(filters.bucket, filters.range.bucketMs)}
        </Chip>
      )}
      <Select
        label="Period"
        variant="ghost"
        value={filters.range.value}
        onChange={(range) => onChange({ range, bucket: null })}
        options={RANGES}
      />
    </>
  );
}
