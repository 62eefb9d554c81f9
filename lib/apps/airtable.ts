import { anyObject, describe, flag, limit, list, object, oneOrMore, text, texts, type App } from "./app";

const table = {
  "baseId!": text("A link into the base, or the id in it that starts with app."),
  "table!": text("The table's name or id."),
};
const one = { ...table, "record!": text("The record's id, which starts with rec.") };
const typecast = { typecast: flag("Lets Airtable convert text to each field's type, and add choices.") };
const records = (description: string) => ({ "records!": oneOrMore(anyObject(), description), ...typecast });
const BY_NAME = "An object, or a list of them, with values by field name.";
const record = object({ ...texts("id createdTime"), fields: anyObject() });

export const airtable: App = {
  id: "airtable",
  name: "Airtable",
  keywords: ["table", "rows", "base"],
  baseUrl: "https://api.airtable.com/v0",
  auth: { type: "bearer" },
  key: {
    label: "Personal access token",
    url: "https://airtable.com/create/tokens",
    steps: "Create a token with the scopes data.records:read and data.records:write, and with access to your base.",
  },
  idInLink: /\/(app\w{14})\b/,
  check: "meta/whoami",
  document: describe({
    createRecords: {
      route: "POST /{baseId}/{table}",
      summary: "Add records",
      params: table,
      body: records(BY_NAME),
      reply: list(record),
      adapter: "airtable.write",
    },
    listRecords: {
      route: "POST /{baseId}/{table}/listRecords",
      summary: "Read records",
      params: { ...table, ...limit() },
      body: {
        filterByFormula: text("Only those for which this is true. A placeholder inside quotes stays text.", {
          example: "{Status} = 'Open'",
          "x-runnel-escape": "quoted",
        }),
        view: text("Only those in this view, in its order."),
        fields: list(text(), "The fields to give."),
        sort: list(object(texts("field direction")), "The direction is asc or desc."),
      },
      reply: list(record),
      adapter: "airtable.list",
    },
    upsertRecords: {
      route: "PATCH /{baseId}/{table}",
      summary: "Update or add records",
      params: table,
      body: {
        "match!": oneOrMore(text(), "The field that tells records apart, or a list of up to three."),
        ...records(BY_NAME),
      },
      reply: list(record),
      adapter: "airtable.write",
    },
    updateRecords: {
      route: "PATCH /{baseId}/{table}",
      summary: "Change records by id",
      params: table,
      body: records("An object, or a list of them, each with the record's id and the values to change."),
      reply: list(record),
      adapter: "airtable.update",
    },
    getRecord: { route: "GET /{baseId}/{table}/{record}", summary: "Read a record", params: one, reply: record },
    deleteRecord: {
      route: "DELETE /{baseId}/{table}/{record}",
      summary: "Delete a record",
      params: one,
      reply: object({ id: text(), deleted: flag() }),
    },
  }),
};
