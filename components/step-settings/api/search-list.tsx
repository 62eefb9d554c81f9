import { useState, type ReactElement, type ReactNode } from "react";
import { CommandItem, CommandList } from "@/components/editor/command-list";
import { Popover } from "@/components/ui";

/** More than this many rows would slow each key down, and nobody reads that far. */
const MAX_SHOWN = 50;

interface SearchListProps<Item extends { id: string }> {
  label: string;
  trigger: ReactElement;
  /** Under the list. */
  note?: string;
  find(search: string): Item[];
  render(item: Item): ReactNode;
  onChoose(item: Item): void;
}

function Results<Item extends { id: string }>({
  label,
  note,
  find,
  render,
  onChoose,
}: Omit<SearchListProps<Item>, "trigger">) {
  const [search, setSearch] = useState("");
  const found = find(search);
  return (
    <>
      <CommandList label={label} placeholder={`${label}…`} shouldFilter={false} onSearch={setSearch}>
        {found.slice(0, MAX_SHOWN).map((item) => (
          <CommandItem key={item.id} value={item.id} onSelect={() => onChoose(item)}>
            {render(item)}
          </CommandItem>
        ))}
      </CommandList>
      {note && <p className="border-t px-3 py-1.5 text-xs wrap-anywhere text-faint">{note}</p>}
      {found.length > MAX_SHOWN && (
        <p className="border-t px-3 py-1.5 text-xs text-faint">
          The first {MAX_SHOWN} of {found.length.toLocaleString("en")}. Type to narrow them.
        </p>
      )}
    </>
  );
}

/** A button that opens a list to search and choose from. */
export function SearchList<Item extends { id: string }>({ trigger, onChoose, ...props }: SearchListProps<Item>) {
  const [open, setOpen] = useState(false);
  return (
    <Popover
      label={props.label}
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
      className="flex w-120 flex-col overflow-hidden p-0"
    >
      <Results {...props} onChoose={(item) => (setOpen(false), onChoose(item))} />
    </Popover>
  );
}
