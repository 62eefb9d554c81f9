import { Plus } from "lucide-react";
import { useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { useHasRole } from "@/components/account/use-role";
import { PageHeader } from "@/components/shell/page-header";
import { usePageKey } from "@/components/shell/use-page-key";
import { Button, SearchInput, Tooltip } from "@/components/ui";
import { KINDS, type ResourceKind } from "./kinds";

interface ListPageProps {
  kind: ResourceKind;
  title: string;
  onCreate(): void;
  isCreating?: boolean;
  /** `create` is the button that makes one, for a role that may. */
  children(search: string, create: ReactNode): ReactNode;
}

/** A page of the main navigation that lists one kind of resource. */
export function ListPage({ kind, title, onCreate, isCreating, children }: ListPageProps) {
  const [search, setSearch] = useState("");
  const mayCreate = useHasRole("editor");
  const searchBox = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  usePageKey("/", () => searchBox.current?.focus());
  usePageKey("n", () => mayCreate && !isCreating && onCreate());

  function enterList(event: KeyboardEvent) {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    list.current?.querySelector<HTMLElement>("[data-row-link]")?.focus();
  }

  const { noun } = KINDS[kind];
  const create = (variant: "primary" | "secondary") => (
    <Button variant={variant} icon={<Plus />} loading={isCreating} onClick={onCreate}>
      New {noun}
    </Button>
  );
  return (
    <div className="flex h-full flex-col">
      <PageHeader title={title}>
        <SearchInput
          ref={searchBox}
          label={`Search ${kind}`}
          shortcut="/"
          value={search}
          onChange={setSearch}
          onKeyDown={enterList}
          className="mr-auto w-60 max-md:w-24 max-md:flex-1"
        />
        {mayCreate && (
          <Tooltip content={`Make a ${noun}`} shortcut="N">
            {create("primary")}
          </Tooltip>
        )}
      </PageHeader>
      <div ref={list} className="min-h-0 flex-1 overflow-auto">
        {children(search, mayCreate && create("secondary"))}
      </div>
    </div>
  );
}
