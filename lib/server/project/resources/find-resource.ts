import { wrongTypeMessage, type ConnectionType } from "@/lib/flow/connection-types";
import { stepError } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import type { Database } from "../../db";
import { absenceOf, allOf, type Catalog, type ConnectionOf, type Resource, type ResourceKind } from "../../db/resource";

/** For a route, which takes a handle or an id. Throws a 404. */
export async function requireResource<Kind extends ResourceKind>(
  db: Database,
  projectId: string,
  kind: Kind,
  id: string,
): Promise<Resource<Kind>> {
  const all = allOf(await db.resources.catalog(projectId), kind);
  const found = all.get(id) ?? [...all.values()].find((resource) => resource.id === id);
  if (!found) throw new ApiError(404, "NOT_FOUND", absenceOf(kind, id));
  return found;
}

export function failForLackOf(kind: ResourceKind, handle: string): never {
  throw stepError("config", absenceOf(kind, handle));
}

/** For a run. Throws a `StepError`. */
export const needResource = <Kind extends ResourceKind>(catalog: Catalog, kind: Kind, handle: string) =>
  allOf(catalog, kind).get(handle) ?? failForLackOf(kind, handle);

/** For a run. Throws a `StepError` unless the connection is there, and of one of these types. */
export function needConnection<Type extends ConnectionType>(catalog: Catalog, name: string, types: readonly Type[]) {
  const found = needResource(catalog, "connection", name);
  const { type } = found.settings;
  if (!types.includes(type as Type)) throw stepError("config", wrongTypeMessage(name, type, types));
  return found as ConnectionOf<{ type: Type }>;
}
