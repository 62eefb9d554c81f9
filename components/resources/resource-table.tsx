import { Ellipsis, Trash2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useHasRole } from "@/components/account/use-role";
import { EmptyState, ErrorState, IconButton, Menu, MenuItem, MenuSeparator, RelativeTime } from "@/components/ui";
import { ActionsTh, RowButton, RowLink, Table, TableSkeleton, Td, Th, Tr } from "@/components/ui";
import { KINDS, useResources, type ResourceKind, type Resources } from "./kinds";
import { useDelete } from "./use-delete";

interface ResourceTableProps<Kind extends ResourceKind, Item = Resources[Kind]> {
  kind: Kind;
  label: string;
  /** Those between Name and Edited. */
  columns: { label: string; className?: string; cell(item: Item): ReactNode }[];
  /** Without it, a row links to the resource's own page. */
  onOpen?(item: Item): void;
  /** More items for a row's menu. */
  menu?(item: Item): ReactNode;
  /** Keeps those whose name or description holds this. */
  search?: string;
  empty: ReactElement;
}

const descriptionOf = (item: Resources[ResourceKind]) => ("description" in item ? item.description : "");

/** A project's secrets, connections, tools, scripts or collections. */
export function ResourceTable<Kind extends ResourceKind>(props: ResourceTableProps<Kind>) {
  const { kind, label, columns, onOpen, menu, search = "", empty } = props;
  const { noun, href, deletedBy } = KINDS[kind];
  const { items, error, refetch } = useResources(kind);
  const mayDelete = useHasRole(deletedBy);
  const remove = useDelete(kind);

  if (error) return <ErrorState title={`Could not load the ${kind}`} error={error} onRetry={refetch} />;
  if (!items) return <TableSkeleton label={`Loading ${kind}`} />;
  if (items.length === 0) return empty;
  const sought = search.trim().toLowerCase();
  const shown = items.filter((item) => `${item.name}\n${descriptionOf(item)}`.toLowerCase().includes(sought));
  if (shown.length === 0) return <EmptyState title={`No ${noun} matches`} description="Try fewer letters." />;

  const actions = (item: Resources[Kind]) => (
    <Menu
      trigger={<IconButton label={`Actions for ${item.name}`} icon={<Ellipsis />} className="relative align-middle" />}
    >
      {menu?.(item)}
      {menu && <MenuSeparator />}
      <MenuItem danger icon={<Trash2 />} onSelect={() => remove(item)}>
        Delete
      </MenuItem>
    </Menu>
  );
  const name = "mr-3 font-medium text-fg";
  return (
    <Table label={label} className="min-w-160">
      <thead>
        <tr>
          <Th>Name</Th>
          {columns.map((column) => (
            <Th key={column.label} className={column.className}>
              {column.label}
            </Th>
          ))}
          <Th className="w-28">Edited</Th>
          <ActionsTh />
        </tr>
      </thead>
      <tbody>
        {shown.map((item) => (
          <Tr key={item.id}>
            <Td className="text-faint">
              {onOpen ? (
                <RowButton className={name} onClick={() => onOpen(item)}>
                  {item.name}
                </RowButton>
              ) : (
                <RowLink className={name} href={`${href}/${item.id}`}>
                  {item.name}
                </RowLink>
              )}
              <span className="text-xs">{descriptionOf(item)}</span>
            </Td>
            {columns.map((column) => (
              <Td key={column.label} className="text-xs text-muted">
                {column.cell(item)}
              </Td>
            ))}
            <Td className="text-xs text-faint">
              <RelativeTime at={item.updatedAt} />
            </Td>
            <Td className="text-right text-clip last:pr-3">{mayDelete && actions(item)}</Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

/** A cell of names, such as hosts. */
export const Names = ({ names, none }: { names: readonly string[]; none: string }) =>
  names.length > 0 ? <span className="font-mono">{names.join(", ")}</span> : <span className="text-faint">{none}</span>;
