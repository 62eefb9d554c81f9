import { expect, test } from "vitest";
import { completeSql, queryTokens } from "./sql";

const table = (name, columns, schema = null) => ({
  schema,
  name,
  columns: columns.map((name) => ({ name, type: "text" })),
});
const TABLES = [
  table("orders", ["id", "total", "from_city", "order"]),
  table("People", ["id", "fullName"]),
  table("events", ["at"], "audit"),
];

const offered = (marked, dialect = "postgres", isAsked = false) =>
  completeSql(marked.replace("|", ""), marked.indexOf("|"), dialect, TABLES, isAsked).map(({ text }) => text);

test.each([
  ["select * from |", ["orders", '"People"', "audit.events"]],
  ["select * from orders o, pe|", ['"People"']],
  ["select * from audit.|", ["events"]],
  ["select * from eve|", ["audit.events"]],
  ['select p.| from orders o join "People" as p on true', ["id", '"fullName"']],
  ["select tot| from orders", ["total"]],
  ["select * from audit.events e where e.|", ["at"]],
  ["insert into orders (id, tot|", ["total"]],
  ["insert into orders values (1) on conflict (id) do update set total = excluded.to|", ["total"]],
  ["select 1 from orders where id = {{input['it\\'s']}} and tot|", ["total"]],
  ['select 1 from orders; select tot| from "People"', []],
  ["SEL|", ["SELECT"]],
  ["select * from|", []],
  ["select * from orders|", []],
  ["select * from orders o|", []],
  ["select |", []],
  ["select 'tot|' from orders", []],
  ["select 1 from orders -- tot|", []],
])("%s", (marked, expected) => expect(offered(marked)).toEqual(expected));

test("names are quoted as the database wants", () => {
  expect(offered("select o.| from orders o", "mysql")).toEqual(["id", "total", "from_city", "`order`"]);
  expect(offered("select | from People", "mysql", true).slice(0, 2)).toEqual(["id", "fullName"]);
});

test("a placeholder is one token", () => {
  expect(queryTokens("a={{b + ';'}}", "postgres").map(({ text }) => text)).toEqual(["a", "=", "{{b + ';'}}"]);
});
