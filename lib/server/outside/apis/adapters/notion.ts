import type { JsonObject } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";
import { percentEncode } from "@/lib/flow/template-http";
import { collect, type Call, type Limited } from "./adapter";
import { plainValue, richText, toProperties, type Properties } from "./notion-values";

type Page = Record<"id" | "url" | "created_time" | "last_edited_time", string> & { properties?: Properties };
type InDatabase = { databaseId: string; dataSource?: string };
type Values = JsonObject & { properties?: JsonObject | null };

function plainPage({ id, url, created_time, last_edited_time, properties = {} }: Page) {
  const all = Object.entries(properties);
  const title = plainValue(all.find(([, { type }]) => type === "title")?.[1] ?? {});
  const values = Object.fromEntries(all.map(([name, property]) => [name, plainValue(property)]));
  return {
    id,
    url: url ?? null,
    title,
    created_time: created_time ?? null,
    last_edited_time: last_edited_time ?? null,
    properties: values,
  };
}

/** A link has the database's id, and rows belong to one of its data sources. */
async function sourceOf({ send, params: { databaseId, dataSource } }: Call<InDatabase, unknown>): Promise<string> {
  type Database = { data_sources?: { id: string; name: string }[] };
  const { data_sources: all = [] } = await send<Database>("GET", `databases/${percentEncode(databaseId)}`);
  const [found, another] = all.filter(({ name }) => dataSource === undefined || name === dataSource);
  if (found && !another) return found.id;
  throw stepError(
    "config",
    `Name one of the database's data sources in "dataSource": ${all.map(({ name }) => name).join(", ")}.`,
  );
}

async function pages({ send, params }: Call<Limited, unknown>, path: string, json: JsonObject) {
  const found = await collect<Page>(params.limit, async (cursor, wanted) => {
    const sending = { json: { ...json, start_cursor: cursor, page_size: wanted(100) } };
    const page = await send<{ results?: Page[]; next_cursor?: string | null }>("POST", path, sending);
    return [page.results, page.next_cursor];
  });
  return found.map(plainPage);
}

export const notionAdapters = {
  async "notion.add"(call: Call<InDatabase, Values>) {
    const id = await sourceOf(call);
    const { properties: known = {} } = await call.send<Page>("GET", `data_sources/${percentEncode(id)}`);
    const properties = toProperties(call.body.properties ?? {}, known);
    const json = { parent: { data_source_id: id }, properties, markdown: call.body.markdown ?? undefined };
    return plainPage(await call.send("POST", call.path, { json }));
  },

  "notion.query": async (call: Call<InDatabase & Limited>) =>
    pages(call, `data_sources/${percentEncode(await sourceOf(call))}/query`, call.body),

  async "notion.update"({ send, path, body }: Call<unknown, Values>) {
    const properties = body.properties
      ? toProperties(body.properties, (await send<Page>("GET", path)).properties ?? {})
      : undefined;
    return plainPage(await send("PATCH", path, { json: { ...body, properties } }));
  },

  "notion.read": async ({ send, path }: Call) => plainPage(await send("GET", path)),

  async "notion.page"({ send, path, params, body }: Call<{ pageId: string }, { title: string; markdown?: string }>) {
    const properties = { title: { title: richText(body.title) } };
    return plainPage(
      await send("POST", path, {
        json: { parent: { page_id: params.pageId }, properties, markdown: body.markdown ?? undefined },
      }),
    );
  },

  "notion.append": ({ send, path, body }: Call) =>
    send("PATCH", path, { json: { type: "insert_content", insert_content: { content: body.markdown } } }),

  "notion.search": (call: Call<Limited>) =>
    pages(call, call.path, { ...call.body, filter: { property: "object", value: "page" } }),
};
