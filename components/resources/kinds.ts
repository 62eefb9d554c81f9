import { queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { useHasRole, useRole } from "@/components/account/use-role";
import { api } from "@/components/account/api";
import type { CallOptions, Collection, Connection, Page, Role, Script, Secret, Tool, Use } from "@/lib/sdk";

export interface Resources {
  secrets: Secret;
  connections: Connection;
  tools: Tool;
  scripts: Script;
  collections: Collection;
}
export type ResourceKind = keyof Resources;

interface Kind<Item> {
  noun: string;
  href: string;
  /** The least roles that may list them, and delete one. */
  listedBy: Role;
  deletedBy: Role;
  calls: {
    list(options: CallOptions): Promise<Page<Item>>;
    delete(id: string, query: { force: boolean }): Promise<null>;
    usedBy(id: string, options?: CallOptions): Promise<Use[]>;
  };
}

const GUARDED = { listedBy: "editor", deletedBy: "owner" } as const;
const OPEN = { listedBy: "viewer", deletedBy: "editor" } as const;

export const KINDS: { [Name in ResourceKind]: Kind<Resources[Name]> } = {
  secrets: { noun: "secret", href: "/settings/secrets", calls: api.secrets, ...GUARDED },
  connections: { noun: "connection", href: "/settings/connections", calls: api.connections, ...GUARDED },
  tools: { noun: "tool", href: "/settings/tools", calls: api.tools, ...OPEN },
  scripts: { noun: "script", href: "/scripts", calls: api.automate.scripts, ...OPEN },
  collections: { noun: "collection", href: "/collections", calls: api.collections, ...OPEN, deletedBy: "owner" },
};

const listQuery = <Name extends ResourceKind>(kind: Name) =>
  queryOptions({
    queryKey: ["resources", kind],
    queryFn: async ({ signal }): Promise<Resources[Name][]> => (await KINDS[kind].calls.list({ signal })).data,
    // A list that comes back the same must not set off the preview, or make the editor's types again.
    structuralSharing: true,
  });

/** All of one kind, by name. `items` is `undefined` while they load, and for a role that may not list them. */
export function useResources<Name extends ResourceKind>(kind: Name, isWanted = true) {
  const mayList = useHasRole(KINDS[kind].listedBy);
  const isBarred = useRole() !== undefined && !mayList;
  const { data: items, error, refetch } = useQuery({ ...listQuery(kind), enabled: isWanted && mayList });
  return { items, error, refetch, isBarred };
}

/** To call after a change. One resource can use another, so all are read again. */
export function useRefresh() {
  const client = useQueryClient();
  return () => client.invalidateQueries({ queryKey: ["resources"] });
}
