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

test("an export comes back as it was", () => {
  const stamps = { id: crypto.randomUUID(), createdAt: "", updatedAt: "", createdBy: "" };
  expect(toRecords([{ ...stamps, sku: "'+1", price: "" }], collection, []).records).toEqual([
    { sku: "+1", price: null },
  ]);
});

test.each([
  [[{ sku: "a" }, { sku: "b", price: "1,5" }], 'Row 2 below the header has "1,5" in price. Write a number'],
  [[{ sku: "" }], "has no sku"],
  [[{ sku: "a" }, { sku: "a" }], "has the same sku as row 1"],
  [["a page"], "not a table"],
])("refuses %j", (rows, message) => {
  expect(() => toRecords(rows, collection, [])).toThrow(message);
});
