import { queryOptions } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import type { CollectionRecord, RecordFilter } from "@/lib/sdk";
import { stringifyJson } from "@/lib/flow/json-text";

// A key is hashed as plain JSON, which has no big integers.
export const recordsKey = (collection: string, ...rest: unknown[]) => [
  "resources",
  "records",
  collection,
  stringifyJson(rest),
];

export const countQuery = (collection: string, filter: RecordFilter = {}) =>
  queryOptions({
    queryKey: recordsKey(collection, "count", filter),
    queryFn: ({ signal }) => api.records.count(collection, filter, { signal }),
  });

// The ids travel in the address, which has a limit.
const IDS_A_REQUEST = 100;

/** These records as they are now, in this order. One that is gone is left out. */
export async function readRecords(collection: string, ids: readonly string[]): Promise<CollectionRecord[]> {
  const found = new Map<string, CollectionRecord>();
  for (let at = 0; at < ids.length; at += IDS_A_REQUEST) {
    const filter = { id: { $in: ids.slice(at, at + IDS_A_REQUEST) } };
    const { data } = await api.records.list(collection, { filter, limit: IDS_A_REQUEST });
    for (const record of data) found.set(record.id, record);
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}
