import { expect, test } from "vitest";
import { toRecords } from "./import-rows";

const collection = {
  fields: [
    { name: "sku", type: "string" },
    { name: "price", type: "number" },
    { name: "isOpen", type: "boolean" },
  ],
  unique: ["sku"],
};

test("cells take their field's type, declared or as the records have it", () => {
  const rows = [{ SKU: 7, price: "2.5", isOpen: "Yes", stock: "3", tags: '["a"]', zip: "01234", id: "9" }];
  expect(toRecords(rows, collection, [{ stock: 1, tags: [] }])).toEqual({
    records: [{ sku: "7", price: 2.5, isOpen: true, stock: 3, tags: ["a"], zip: "01234", source_id: "9" }],
    notes: ["SKU becomes sku.", "id becomes source_id."],
  });
});

const pricesOf = (cells, marks?) =>
  toRecords(
    cells.map((price, sku) => ({ sku, price })),
    collection,
    [],
    marks,
  ).records.map(({ price }) => price);

test("a column's own numbers say which mark is the decimal one, or else the person does", () => {
  expect(pricesOf(["1.234", "7,5", "-1 000,25", 2.125])).toEqual([1234, 7.5, -1000.25, 2.125]);
  expect(pricesOf(["1,234", "0.125", "1e3"])).toEqual([1234, 0.125, 1000]);
  expect(pricesOf(["2.500", "12"], { usual: "." })).toEqual([2.5, 12]);
  expect(pricesOf(["2.500", "12"], { chosen: "," })).toEqual([2500, 12]);
  expect(() => pricesOf(["2.500", "12"])).toThrow("In price, 2.500 could have decimals or thousands");
  expect(() => pricesOf(["2,500"], { usual: "." })).toThrow("Set Decimal mark");
  expect(() => pricesOf(["1,5", "1.5"])).toThrow('Row 2 below the header has "1.5"');
});

test("an export comes back as it was", () => {
  const stamps = { id: crypto.randomUUID(), createdAt: "", updatedAt: "", createdBy: "" };
  expect(toRecords([{ ...stamps, sku: "'+1", price: "" }], collection, []).records).toEqual([
    { sku: "+1", price: null },
  ]);
});

test.each([
  [[{ sku: "a" }, { sku: "b", price: "1 kg" }], 'Row 2 below the header has "1 kg" in price. Write a number'],
  [[{ sku: "" }], "has no sku"],
  [[{ sku: "a" }, { sku: "a" }], "has the same sku as row 1"],
  [["a page"], "not a table"],
])("refuses %j", (rows, message) => {
  expect(() => toRecords(rows, collection, [])).toThrow(message);
});
