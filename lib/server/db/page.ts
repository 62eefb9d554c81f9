import type { Page } from "@/lib/sdk";

/** `rows` was fetched with one more than `limit`, which tells whether a further page exists. */
export function pageOf<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  const data = rows.slice(0, limit);
  const last = data.at(-1);
  return { data, nextCursor: last && rows.length > limit ? cursorOf(last) : null };
}
