import { z } from "zod";
import type { Json, Path } from "@/lib/flow/json";
import { valueAt } from "@/lib/flow/json";

export const PAGING_TYPES = ["link", "url", "cursor", "page", "offset"] as const;
export const DEFAULT_MAX_PAGES = 100;

export const pagingSchema = z.object({
  type: z.enum(PAGING_TYPES),
  /** The path of a page's list. Empty when the answer is the list. */
  items: z.string().default(""),
  /** The path of the next page's URL or cursor. */
  from: z.string().default(""),
  /** The parameter that asks for a page: a name in the query, or `body.` and a path. */
  param: z.string().default(""),
  maxPages: z.number().int().min(1).max(10_000).default(DEFAULT_MAX_PAGES),
});
export type Paging = z.infer<typeof pagingSchema>;

export const paramOf = ({ type, param }: Paging): string => param.trim() || (type === "cursor" ? "" : type);

const KEY = /\[\s*(?:"([^"]*)"|'([^']*)'|(-?\d+))\s*\]|([^.[\]]+)/g;

export const readPath = (text: string): Path =>
  [
    ...text
      .trim()
      .replace(/^\$(?![^.[])/, "")
      .matchAll(KEY),
  ].map(([, double, single, index, bare]) => (index === undefined ? (double ?? single ?? bare ?? "") : Number(index)));

/** An index below 0 counts from the end, and a field may have a dot in its name, as `@odata.nextLink` does. */
export const findIn = (root: Json, text: string): Json | undefined =>
  valueAt(root, [text.trim()]) ??
  readPath(text).reduce<Json | undefined>(
    (value, key) => valueAt(value, [Array.isArray(value) && Number(key) < 0 ? value.length + Number(key) : key]),
    root,
  );

export function pagingFault(paging: Paging | undefined): string | false {
  if (!paging) return false;
  const { type, items, from, param } = paging;
  if ([items, from, param].some((text) => text.includes("{{")))
    return "Write a path in the answer without braces, such as data.items.";
  if ((type === "url" || type === "cursor") && !from.trim())
    return `Say where an answer has the next page's ${type === "url" ? "URL" : "cursor"}.`;
  return !paramOf(paging) && "Name the parameter that carries the cursor.";
}
