// What a page holds, and where the next one is.
import LinkHeader from "http-link-header";
import { formatPath, isJsonObject, valueAt, type Json, type Path } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import { findIn, type Paging } from "./paging-config";

export interface Page {
  status: number;
  headers: Record<string, string>;
  body: Json;
  /** Where the answer came from. */
  url?: string;
}

const SEARCH_DEPTH = 4;
const TELLS_OF_MORE = /^(@odata\.)?next_?(page|records|cursor|offset)?_?(token|ur[il]|link)?$|^has_?more$/i;

/** The first field that passes the test, outside any list. */
function search(value: Json, isIt: (value: Json, name: string) => boolean, path: Path = []): string | undefined {
  if (!isJsonObject(value) || path.length >= SEARCH_DEPTH) return undefined;
  for (const [name, field] of Object.entries(value)) {
    const found = isIt(field, name) ? formatPath([...path, name]) : search(field, isIt, [...path, name]);
    if (found) return found;
  }
  return undefined;
}

/** Some APIs leave an empty list out, and then send nothing but counts of 0 and a cursor. */
function saysNothing(body: Json, { from }: Paging): boolean {
  const cursor = from ? findIn(body, from) : undefined;
  return body === null || (isJsonObject(body) && Object.values(body).every((value) => value === 0 || value === cursor));
}

export function itemsOf({ body }: Page, paging: Paging): readonly Json[] {
  const items = findIn(body, paging.items);
  if (Array.isArray(items)) return items;
  if (items === null || (items === undefined && saysNothing(body, paging))) return [];
  const list = Array.isArray(body) ? "The answer itself is one, so leave the path empty." : search(body, Array.isArray);
  const fault = paging.items.trim() ? `The answer has no list at ${paging.items}.` : "The answer is not a list.";
  const advice = Array.isArray(body)
    ? list
    : list
      ? `It has one at ${list}.`
      : `It is: ${jsonToText(body).slice(0, 200)}`;
  throw stepError("http", `${fault} ${advice}`);
}

function linkedPage(header = ""): string | undefined {
  try {
    return LinkHeader.parse(header).refs.find(({ rel }) => rel?.toLowerCase() === "next")?.uri;
  } catch {
    throw stepError("http", `The answer's Link header cannot be read: ${header.slice(0, 200)}`);
  }
}

/** The next page's address or cursor as the answer has it, or `undefined` on the last page. */
export function pointerOf({ headers, body }: Page, { type, from }: Paging): Json | undefined {
  return (type === "link" ? linkedPage(headers.link) : findIn(body, from)) || undefined;
}

/** Stripe, Dropbox and others give a cursor on their last page too. */
export const saysLast = ({ body }: Page): boolean => valueAt(body, ["has_more"]) === false;

/** A path with a slip in it would make the first page pass for the only one. */
export function overlookedPointer({ headers, body }: Page, { type, from }: Paging): string | undefined {
  if (type !== "link" && findIn(body, from) !== undefined) return undefined;
  if (type !== "link" && /rel="?next/i.test(headers.link ?? "")) return "its Link header";
  return search(body, (value, name) => TELLS_OF_MORE.test(name) && Boolean(value) && !isJsonObject(value));
}

/** The step's headers go with each page, so a link may not lead to another origin than `own`. */
export function addressOf(pointer: Json, page: Page, own: string): string {
  const url =
    typeof pointer === "string" &&
    /[/?]/.test(pointer) &&
    URL.canParse(pointer, page.url) &&
    new URL(pointer, page.url);
  if (!url)
    throw stepError(
      "http",
      `The next page's URL is ${jsonToText(pointer).slice(0, 200)}, which is no address. For a cursor, choose that type.`,
    );
  const home = [own, page.url ?? ""].flatMap((one) => (URL.canParse(one) ? new URL(one) : [])).at(0);
  // A server behind a proxy often links to itself without the encryption.
  if (url.host === home?.host && home.protocol === "https:") url.protocol = "https:";
  if (home && url.origin !== home.origin)
    throw stepError("http", `The next page is at ${url.origin}, and the step's headers go only to ${home.origin}.`);
  return url.href;
}
