import { SOURCES } from "@/components/runs/source";
import { Button, Chip, Select, type SelectOption } from "@/components/ui";
import { TRIGGER_TYPES } from "@/lib/sdk/flows";
import { useTags } from "./tags";
import { setFilters, type FlowFilters } from "./use-flow-list";

const ANY = "any";
const STATUSES = [
  { value: ANY, label: "Any status" },
  { value: "published", label: "Published" },
  { value: "draft", label: "Draft" },
  { value: "failing", label: "Failing", description: "Its last run that was not a test failed" },
];
const TRIGGERS = [
  { value: ANY, label: "Any trigger" },
  ...TRIGGER_TYPES.map((value) => ({ value, ...SOURCES[value] })),
];
const ORDERS = [
  { value: ANY, label: "Last edited first" },
  { value: "name", label: "By name" },
];

export const isNarrowed = ({ search, tags, trigger, status }: FlowFilters): boolean =>
  Boolean(search ?? tags ?? trigger ?? status);
export const clearFilters = (): void => setFilters({ search: null, tags: null, trigger: null, status: null });

export function FilterBar({ filters }: { filters: FlowFilters }) {
  const chosen = filters.tags?.split(",") ?? [];
  const known = useTags();
  // A tag in the address that no flow has any more can still be switched off.
  const gone = chosen.filter((name) => !known.some((tag) => tag.name === name)).map((name) => ({ name, count: 0 }));
  function toggle(name: string) {
    const next = chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];
    setFilters({ tags: next.join() || null });
  }
  const select = (name: "status" | "trigger" | "sort", label: string, options: SelectOption[]) => (
    <Select
      {...{ label, options }}
      variant="ghost"
      value={filters[name] ?? ANY}
      onChange={(value) => setFilters({ [name]: value === ANY ? null : value })}
      className={filters[name] && name !== "sort" ? "bg-active text-fg" : undefined}
    />
  );
  return (
    <div className="flex shrink-0 flex-wrap items-start gap-x-1 gap-y-1.5 border-b px-3 py-1.5">
      {select("status", "Status", STATUSES)}
      {select("trigger", "Trigger", TRIGGERS)}
      <div
        role="group"
        aria-label="Tags"
        className="flex min-w-0 flex-1 gap-1 overflow-auto px-1 py-0.5 max-md:order-last max-md:basis-full max-md:empty:hidden md:max-h-21 md:flex-wrap"
      >
        {[...known, ...gone].map(({ name, count }) => (
          <Chip
            key={name}
            aria-pressed={chosen.includes(name)}
            tone={chosen.includes(name) ? "accent" : undefined}
            onClick={() => toggle(name)}
          >
            {name} <span className="text-2xs tabular-nums">{count}</span>
          </Chip>
        ))}
      </div>
      {isNarrowed(filters) && (
        <Button variant="ghost" className="max-md:hidden" onClick={clearFilters}>
          Clear
        </Button>
      )}
      {select("sort", "Order", ORDERS)}
    </div>
  );
}
