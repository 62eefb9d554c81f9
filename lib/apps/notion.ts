import { anyObject, describe, flag, limit, list, longText, object, text, texts, type App } from "./app";

const database = {
  "databaseId!": text("The database's link, or the id in it."),
  dataSource: text("Its data source's name, where it has several."),
};
const one = { "pageId!": text("The page's link, or the id in it.") };
const values = anyObject('Plain values by name, as in {"Name": "Order 7", "Tags": ["new"], "Due": "2030-01-31"}.');
const markdown = longText("The content, as Markdown.");
const page = object({ ...texts("id url title created_time last_edited_time"), properties: anyObject() });
const content = object({ ...texts("id markdown"), truncated: flag() });

export const notion: App = {
  id: "notion",
  name: "Notion",
  keywords: ["wiki", "notes"],
  baseUrl: "https://api.notion.com/v1",
  auth: { type: "bearer" },
  key: {
    label: "Integration secret",
    url: "https://www.notion.so/profile/integrations",
    steps:
      "Create an internal integration, copy its secret, and give it access to each page or database that it is to use.",
  },
  headers: { "notion-version": "2025-09-03" },
  idInLink: /([\da-f]{32})(?=$|[?#])/,
  check: "users/me",
  document: describe({
    addRow: {
      route: "POST /pages",
      summary: "Add a row to a database",
      params: database,
      body: { "properties!": values, markdown },
      reply: page,
      adapter: "notion.add",
    },
    queryDatabase: {
      route: "POST /data_sources/{databaseId}/query",
      summary: "Read a database's rows",
      description: "Each row's properties are plain values.",
      params: { ...database, ...limit() },
      body: {
        filter: anyObject('As Notion has it: {"property": "Done", "checkbox": {"equals": false}}.'),
        sorts: list(object(texts("property direction")), "The direction is ascending or descending."),
      },
      reply: list(page),
      adapter: "notion.query",
    },
    updatePage: {
      route: "PATCH /pages/{pageId}",
      summary: "Change a row or a page",
      params: one,
      body: { properties: values, in_trash: flag("Whether it is in the bin.") },
      reply: page,
      adapter: "notion.update",
    },
    getPage: { route: "GET /pages/{pageId}", summary: "Read a row", params: one, reply: page, adapter: "notion.read" },
    createPage: {
      route: "POST /pages",
      summary: "Create a page",
      params: { "pageId!": text("The link or the id of the page to put it under.") },
      body: { "title!": text(), markdown },
      reply: page,
      adapter: "notion.page",
    },
    readContent: {
      route: "GET /pages/{pageId}/markdown",
      summary: "Read a page's content",
      params: one,
      reply: content,
    },
    appendContent: {
      route: "PATCH /pages/{pageId}/markdown",
      summary: "Append to a page",
      params: one,
      body: { "markdown!": markdown },
      reply: content,
      adapter: "notion.append",
    },
    search: {
      route: "POST /search",
      summary: "Search pages by title",
      params: limit(20),
      body: { "query!": text() },
      reply: list(page),
      adapter: "notion.search",
    },
  }),
};
