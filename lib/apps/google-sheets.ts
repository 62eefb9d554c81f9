import { anyObject, describe, flag, integer, list, object, oneOf, oneOrMore, text, texts, type App } from "./app";
import { DRIVE_LINK, googleAccess } from "./google";

const spreadsheet = { "spreadsheetId!": text("The spreadsheet's link, or the id in it.") };
const sheet = {
  ...spreadsheet,
  "sheet!": text("The name on the sheet's tab.", { example: "Sheet1" }),
  "headerRow!": integer("The row that names the columns.", { default: 1 }),
};
const range = { ...spreadsheet, "range!": text("In A1 notation.", { example: "Sheet1!A1:C10" }) };
const rows = {
  "rows!": oneOrMore(
    anyObject(),
    "An object, or a list of them, whose fields are named as the columns. Text is never run as a formula.",
  ),
  addColumns: flag("Adds a column for a field that has none. Otherwise such a field fails the step."),
};
const values = list(list({}));
const about = object({
  ...texts("spreadsheetId spreadsheetUrl"),
  properties: object(texts("title locale timeZone")),
  sheets: list(object({ properties: object({ sheetId: integer(), title: text(), index: integer() }) })),
});

export const googleSheets: App = {
  id: "google-sheets",
  name: "Google Sheets",
  keywords: ["spreadsheet", "table", "gsheet"],
  baseUrl: "https://sheets.googleapis.com/v4",
  ...googleAccess("Google Sheets API", "spreadsheets"),
  idInLink: DRIVE_LINK,
  document: describe({
    appendRows: {
      route: "POST /spreadsheets/{spreadsheetId}:batchUpdate",
      summary: "Append rows",
      description: "Adds objects under the last row. An empty sheet gets a header first.",
      params: sheet,
      body: rows,
      reply: object({ added: integer() }),
      adapter: "sheets.append",
    },
    readRows: {
      route: "GET /spreadsheets/{spreadsheetId}/values/{sheet}",
      summary: "Read rows",
      description: "Gives each row as an object, with its row_number.",
      params: {
        ...sheet,
        column: text("Gives only the rows whose cell in this column has the value Equals."),
        equals: text("What that cell must hold."),
      },
      reply: list(object({ row_number: integer() })),
      adapter: "sheets.read",
    },
    upsertRows: {
      route: "POST /spreadsheets/{spreadsheetId}/values:batchUpdate",
      summary: "Update or append rows",
      description: "Changes the given cells of the rows that match, and appends the other objects.",
      params: sheet,
      body: {
        "match!": text("The column that tells rows apart, or row_number.", { example: "Email" }),
        ...rows,
        onlyUpdate: flag("Fails, and writes nothing, if an object matches no row."),
      },
      reply: object({ updated: integer(), added: integer() }),
      adapter: "sheets.upsert",
    },
    getValues: {
      route: "GET /spreadsheets/{spreadsheetId}/values/{range}",
      summary: "Read a range of cells",
      params: {
        ...range,
        valueRenderOption: oneOf("As they are shown, unless given.", "FORMATTED_VALUE", "UNFORMATTED_VALUE", "FORMULA"),
      },
      reply: object({ range: text(), values }),
    },
    setValues: {
      route: "PUT /spreadsheets/{spreadsheetId}/values/{range}",
      summary: "Write a range of cells",
      params: {
        ...range,
        "valueInputOption!": {
          ...oneOf("USER_ENTERED reads dates and runs formulas.", "RAW", "USER_ENTERED"),
          default: "RAW",
        },
      },
      body: { "values!": { ...values, description: "A list of rows, each a list of cells." } },
      reply: object({ updatedRange: text(), updatedRows: integer(), updatedCells: integer() }),
    },
    clearValues: {
      route: "POST /spreadsheets/{spreadsheetId}/values/{range}:clear",
      summary: "Clear a range of cells",
      params: range,
      reply: object(texts("spreadsheetId clearedRange")),
    },
    getSpreadsheet: {
      route: "GET /spreadsheets/{spreadsheetId}",
      summary: "List a spreadsheet's sheets",
      params: spreadsheet,
      reply: about,
    },
    createSpreadsheet: {
      route: "POST /spreadsheets",
      summary: "Create a spreadsheet",
      body: { "title!": text() },
      reply: about,
      adapter: "sheets.create",
    },
  }),
};
