// An adapter turns the plain arguments of an app's operation into the service's own requests.
import mime from "mime";
import { BYTES_TYPE, fileValue } from "@/lib/flow/file";
import type { Json, JsonObject } from "@/lib/flow/json";
import { assertSucceeded } from "@/lib/steps/http/response";
import { collect, type Call, type Limited } from "./adapter";
import { airtableAdapters } from "./airtable";
import { calendarAdapters } from "./calendar";
import { driveAdapters } from "./drive";
import { gmailAdapters } from "./gmail";
import { notionAdapters } from "./notion";
import { outlookAdapters } from "./outlook";
import { sheetsAdapters } from "./sheets";

type Listing = Call<JsonObject & Limited>;

const GITHUB_PAGE = 100;

export const ADAPTERS = {
  ...sheetsAdapters,
  ...driveAdapters,
  ...gmailAdapters,
  ...calendarAdapters,
  ...notionAdapters,
  ...airtableAdapters,
  ...outlookAdapters,

  "slack.pages": ({ send, path, params }: Listing) =>
    collect(params.limit, async (cursor, wanted) => {
      type Page = { messages?: Json[]; channels?: Json[]; response_metadata?: { next_cursor?: string } };
      const page = await send<Page>("GET", path, { query: { ...params, cursor, limit: wanted(200) } });
      return [page.messages ?? page.channels, page.response_metadata?.next_cursor];
    }),

  "stripe.pages": ({ send, path, params }: Listing) =>
    collect(params.limit, async (cursor, wanted) => {
      const query = { ...params, starting_after: cursor, limit: wanted(100) };
      const page = await send<{ data?: { id: string }[]; has_more?: boolean }>("GET", path, { query });
      return [page.data, page.has_more && page.data?.at(-1)?.id];
    }),

  /** GitHub lists pull requests among the issues. */
  "github.pages": ({ send, path, params: { owner, repo, limit, ...query } }: Listing) =>
    collect<JsonObject, number>(limit, async (page = 1) => {
      const items = await send<JsonObject[]>("GET", path, { query: { ...query, page, per_page: GITHUB_PAGE } });
      return [items.filter((item) => !item.pull_request), items.length === GITHUB_PAGE && page + 1];
    }),

  "telegram.message": ({ send, path, body: { html, ...message } }: Call) =>
    send("POST", path, { json: html ? { ...message, text: html, parse_mode: "HTML" } : message }),

  /** Telegram serves every file as plain bytes, so its name gives the type. */
  async "telegram.download"({ send, exchange, url }: Call) {
    const { file_path: path } = await send<{ file_path: string }>("GET", url);
    const response = await exchange("GET", path, { beforeBase: "/file" });
    assertSucceeded(response);
    return fileValue(path.split("/").at(-1) ?? null, mime.getType(path) ?? BYTES_TYPE, response.body);
  },

  "discord.message": ({ send, method, path, body }: Call) =>
    send(method, path, { json: { ...body, allowed_mentions: body.allowed_mentions ?? { parse: [] } } }),
};
