// Notion's pages, as n8n's node lists them and simplifies them.
import { request } from "./request";
import { isObject, type Fields, type Item } from "./values";

type Property = Fields & { type: string };
interface Page extends Fields {
  properties: Record<string, Property>;
}

/** The last version in which a database holds its rows itself, as n8n's node has it. */
const headers = { "notion-version": "2022-06-28" };
const PAGE_SIZE = 100;

function simplified(property: Property): unknown {
  const { type } = property;
  const value = property[type];
  const each = (read: (one: Fields) => unknown) => (value as Fields[]).map(read);
  if (type === "title" || type === "rich_text") return each((piece) => piece.plain_text).join("");
  if (/^(select|status|created_by|last_edited_by)$/.test(type)) return (value as Fields | null)?.name ?? null;
  if (type === "multi_select") return each((option) => option.name);
  if (type === "relation") return each((page) => page.id);
  if (type === "people") return each((one) => (isObject(one.person) ? one.person.email : {}));
  if (type === "files") return each((file) => (file[String(file.type)] as Fields).url);
  if (type === "formula" || type === "rollup") return simplified(value as Property);
  return type === "array" ? each((one) => simplified(one as Property)) : value;
}

const snakeCase = (name: string) =>
  (name.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3 $2$4").match(/[a-z\d]+/gi) ?? [])
    .join("_")
    .toLowerCase();

function itemOf(page: Page, isSimple: boolean): Item {
  if (!isSimple) return { json: page };
  const all = Object.entries(page.properties);
  const title = all.find(([, { type }]) => type === "title")?.[1];
  const own = isObject(page.parent) && page.parent.type === "page_id" ? [] : all;
  const fields = own.map(([name, one]) => [`property_${snakeCase(name)}`, simplified(one)]);
  return { json: { id: page.id, name: title ? simplified(title) : "", url: page.url, ...Object.fromEntries(fields) } };
}

export const notionId = (given: unknown): string =>
  /([\da-f]{32})(?=$|[?#])/.exec(String(given).replaceAll("-", ""))?.[1] ?? String(given);

export const notionText = (given: unknown) =>
  (String(given ?? "").match(/[^]{1,1000}/gu) ?? []).map((content) => ({ text: { content } }));

/** One page, or with `limit` the pages of a query. */
export async function notion(
  send: typeof fetch,
  [method, url]: [string, string],
  { json, simple = true, limit }: { json?: Fields; simple?: boolean; limit?: number },
): Promise<Item[]> {
  const ask = async (body?: Fields) =>
    (await request({ json: {} }, { method, url, headers, json: body }, send))[0]?.json;
  if (!url.endsWith("/query")) return [itemOf((await ask(json)) as Page, simple)];
  const pages: Page[] = [];
  for (let start_cursor: unknown; start_cursor !== null && pages.length < (limit ?? Infinity);) {
    const page_size = Math.min(PAGE_SIZE, (limit ?? Infinity) - pages.length);
    const { results, next_cursor = null } = (await ask({ ...json, start_cursor, page_size })) as Fields;
    pages.push(...(results as Page[]));
    start_cursor = next_cursor;
  }
  return pages.map((page) => itemOf(page, simple));
}
