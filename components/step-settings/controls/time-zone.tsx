import { Check, ChevronDown } from "lucide-react";
import { useState, type ComponentProps } from "react";
import { CommandItem, CommandList } from "@/components/editor/command-list";
import { cn, CONTROL, Popover, useFieldControl } from "@/components/ui";
import { lazy } from "@/lib/flow/lazy";
import { Setting } from "@/components/fields/setting";
import { writeText } from "../text/values";
import type { ControlProps } from "./control";

const MAX_SHOWN = 50;

// Some browsers list these under the names that they had decades ago.
const RENAMED: Record<string, string> = {
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Europe/Kiev": "Europe/Kyiv",
};

export function ownTimeZone(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return RENAMED[timeZone] ?? timeZone;
}

const nameOf = (timeZone: string, timeZoneName: "shortOffset" | "longGeneric") =>
  new Intl.DateTimeFormat("en", { timeZone, timeZoneName }).formatToParts().find(({ type }) => type === "timeZoneName")
    ?.value;

const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

const allZones = lazy(() =>
  [...new Set([ownTimeZone(), "UTC", ...Intl.supportedValuesOf("timeZone").map((zone) => RENAMED[zone] ?? zone)])].map(
    (zone) => ({ zone, words: plain(`${zone} ${nameOf(zone, "longGeneric")}`) }),
  ),
);

function Zones({ value, onChoose }: { value: string; onChoose(zone: string): void }) {
  const [search, setSearch] = useState("");
  const wanted = plain(search).split(/\s+/);
  const found = allZones().filter(({ words }) => wanted.every((word) => words.includes(word)));
  return (
    <CommandList
      label="Search time zones"
      placeholder="A city, or a name such as Pacific…"
      shouldFilter={false}
      onSearch={setSearch}
    >
      {found.slice(0, MAX_SHOWN).map(({ zone }) => (
        <CommandItem key={zone} value={zone} onSelect={() => onChoose(zone)}>
          <span className="truncate">{zone}</span>
          {zone === value && <Check className="text-accent" />}
          <span className="ml-auto text-xs text-faint tabular-nums">{nameOf(zone, "shortOffset")}</span>
        </CommandItem>
      ))}
      {found.length > MAX_SHOWN && (
        <p className="px-2 py-1.5 text-xs text-faint">Type to find the other {found.length - MAX_SHOWN}.</p>
      )}
    </CommandList>
  );
}

function ZoneButton({ children, ...props }: ComponentProps<"button">) {
  return (
    <button
      {...useFieldControl()}
      {...props}
      className={cn(CONTROL, "flex h-7 items-center justify-between gap-1.5 px-2")}
    >
      <span className="truncate">{children}</span>
      <ChevronDown className="text-faint" />
    </button>
  );
}

export function TimeZoneControl({ frame, value, initial, onChange }: ControlProps) {
  const [open, setOpen] = useState(false);
  const zone = writeText(value ?? initial);
  function choose(next: string) {
    onChange(next);
    setOpen(false);
  }
  return (
    <Setting {...frame} width="long">
      <Popover
        label="Time zones"
        open={open}
        onOpenChange={setOpen}
        trigger={<ZoneButton role="combobox">{zone}</ZoneButton>}
        className="flex w-80 flex-col p-0"
      >
        <Zones value={zone} onChoose={choose} />
      </Popover>
    </Setting>
  );
}
