import { versions, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, Entries, js } from "../source";
import { unsupported } from "../unsupported";
import { appScript, limitOf, pathOf, polling, SINCE } from "./app";

const idOf = (parameters: Parameters, name: string) => call("n8n.notionId", parameters.value(name, ""));
const textOf = (parameters: Parameters, name: string) => call("n8n.notionText", parameters.value(name, ""));

/** A property is written `Name|type`. */
function keyOf(one: Parameters): [name: string, type: string] {
  const [, name, type] = /^=?([^{]*)\|(\w+)$/s.exec(String(one.raw("key"))) ?? [];
  return name && type ? [name, type] : unsupported("One of its properties has no fixed name.");
}

const WRITERS: Record<string, (one: Parameters) => unknown> = {
  title: (one) => textOf(one, "title"),
  rich_text: (one) => (one.only("richText", false), textOf(one, "textContent")),
  number: (one) => call("Number", one.value("numberValue", 0)),
  checkbox: (one) => one.value("checkboxValue", false),
  select: (one) => ({ name: one.value("selectValue", "") }),
  status: (one) => ({ name: one.value("statusValue", "") }),
  url: (one) => (one.ignore("ignoreIfEmpty"), code(`${js(one.value("urlValue", ""))} || null`)),
  email: (one) => one.value("emailValue", ""),
  phone_number: (one) => one.value("phoneValue", ""),
  multi_select: (one) => code(`${call("n8n.addresses", one.value("multiSelectValue", []))}.map((name) => ({ name }))`),
  relation: (one) => code(`${call("n8n.addresses", one.value("relationValue", []))}.map((id) => ({ id }))`),
  date(one) {
    one.only("timezone", "default");
    const time = call("n8n.isoTime", one.value("date", ""));
    return { start: one.flag("includeTime", true) ? time : code(`${time}.slice(0, 10)`) };
  },
};

function propertiesOf(parameters: Parameters): [unknown, unknown][] {
  return parameters.list("propertiesUi.propertyValues").map((one) => {
    const [name, type] = keyOf(one);
    const write = Object.hasOwn(WRITERS, type) ? WRITERS[type] : undefined;
    return [name, { [type]: (write ?? unsupported(`Runnel does not write a property of the type ${type}.`))(one) }];
  });
}

const FILTER_VALUES: Record<string, string> = {
  ...{ title: "titleValue", rich_text: "richTextValue", number: "numberValue", checkbox: "checkboxValue" },
  ...{ select: "selectValue", status: "statusValue", multi_select: "multiSelectValue", relation: "relationValue" },
  ...{ url: "urlValue", email: "emailValue", phone_number: "phoneNumberValue", date: "date" },
};

function testOf(one: Parameters) {
  const [property, type] = keyOf(one);
  const condition = one.text("condition") || unsupported("One of its filters has no condition.");
  const field = Object.hasOwn(FILTER_VALUES, type) ? FILTER_VALUES[type] : undefined;
  const given = one.value(
    field ?? unsupported(`Runnel does not filter by a property of the type ${type}.`),
    type === "checkbox" ? false : "",
  );
  const usual = type === "date" ? call("n8n.isoTime", given) : given;
  return {
    property,
    [type]: { [condition]: /empty$/.test(condition) || (/^(past|next|this)_/.test(condition) ? {} : usual) },
  };
}

function queryOf(parameters: Parameters) {
  const way = parameters.choice("filterType", ["none", "manual", "json"]);
  const join = parameters.choice("matchType", ["anyFilter", "allFilters"]) === "anyFilter" ? "or" : "and";
  const tests = way === "manual" ? parameters.list("filters.conditions").map(testOf) : [];
  const sorts = parameters.options.list("sort.sortValue").map((one) => ({
    ...(one.flag("timestamp") ? { timestamp: one.text("key") } : { property: keyOf(one)[0] }),
    direction: one.choice("direction", ["ascending", "descending"], ""),
  }));
  const written = way === "json" ? call("n8n.parseObject", parameters.value("filterJson", "")) : undefined;
  return { filter: tests.length > 0 ? { [join]: tests } : written, sorts: sorts.length > 0 ? sorts : undefined };
}

function blocksOf(parameters: Parameters) {
  const kinds = [
    "paragraph",
    "heading_1",
    "heading_2",
    "heading_3",
    "bulleted_list_item",
    "numbered_list_item",
    "toggle",
  ];
  const blocks = parameters.list("blockUi.blockValues").map((one) => {
    one.only("richText", false);
    return { [one.choice("type", kinds)]: { rich_text: textOf(one, "textContent") } };
  });
  return blocks.length > 0 ? blocks : undefined;
}

function requestOf(parameters: Parameters): [route: [string, unknown], more: object] {
  const resource = parameters.choice("resource", ["page", "databasePage", "block"]);
  if (resource === "block") {
    parameters.choice("operation", ["append"]);
    const json = { children: blocksOf(parameters) };
    return [["PATCH", pathOf("blocks", [idOf(parameters, "blockId")], "children")], { json, simple: false }];
  }
  const way = parameters.choice("operation", resource === "page" ? ["create"] : ["create", "get", "getAll", "update"]);
  if (way === "getAll") {
    const path = pathOf("databases", [idOf(parameters, "databaseId")], "query");
    return [["POST", path], { json: queryOf(parameters), limit: limitOf(parameters, 50) }];
  }
  if (way === "get") return [["GET", pathOf("pages", [idOf(parameters, "pageId")])], {}];
  const own = propertiesOf(parameters);
  if (way === "update")
    return [["PATCH", pathOf("pages", [idOf(parameters, "pageId")])], { json: { properties: new Entries(own) } }];
  // The id of a database's title is always "title".
  if (parameters.has("title") && !own.some(([, value]) => "title" in (value as object)))
    own.unshift(["title", { title: textOf(parameters, "title") }]);
  parameters.ignore("title");
  const parent =
    resource === "page" ? { page_id: idOf(parameters, "pageId") } : { database_id: idOf(parameters, "databaseId") };
  return [["POST", "pages"], { json: { parent, properties: new Entries(own), children: blocksOf(parameters) } }];
}

const sending = (route: unknown, more: object) => `await n8n.notion(app.fetch, ${js(route)}, ${js(more)})`;

export const notion: Converter = {
  label: "Notion",
  types: ["notion"],
  versions: versions(2, 2.2),
  becomes: "Reading, querying, adding and changing a database's pages, creating a page, and appending plain text",
  convert(parameters, context) {
    const simple = parameters.flag("simple", true) && undefined;
    const [route, more] = requestOf(parameters);
    return appScript("notion", context, "Notion", `return ${sending(route, { simple, ...more })};`);
  },
};

export const notionTrigger: Converter = {
  label: "Notion Trigger",
  types: ["notionTrigger"],
  versions: [1],
  becomes: "A schedule with New items",
  isTrigger: true,
  convert(parameters, context) {
    const isAdded =
      parameters.choice("event", ["pageAddedToDatabase", "pagedUpdatedInDatabase"]) === "pageAddedToDatabase";
    const timestamp = isAdded ? "created_time" : "last_edited_time";
    // Notion keeps these times to the minute.
    const filter = { timestamp, [timestamp]: { on_or_after: code("new Date(since - (since % 60_000))") } };
    const route = ["POST", pathOf("databases", [idOf(parameters, "databaseId")], "query")];
    const lines = `${SINCE}\nreturn ${sending(route, { json: { filter }, simple: parameters.flag("simple", true) })};`;
    const asking = appScript("notion", context, "Notion: query a database", lines, false);
    return polling(parameters, context, asking, { key: isAdded ? "json.id" : "json", first: "all" });
  },
};
