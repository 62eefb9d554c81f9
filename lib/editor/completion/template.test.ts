import { expect, test } from "vitest";
import { completeJsonata } from "./jsonata";
import { writePath } from "./notation";
import { completeTemplate, matchingRows } from "./template";
import { accept, atCursor, dataLabels, names } from "./testing/order";

const rowsAt = (text) => matchingRows(completeTemplate(...atCursor(text), names), ...atCursor(text));

test.each([
  ["Hi {{ in|", "input", "Hi {{ input"],
  ["{{input.cus|tom}}", "customer", "{{input.customer}}"],
  ["{{input.customer.|}}", "first name", '{{input.customer["first name"]}}'],
  ["{{input.lines.|", "[0]", "{{input.lines[0]"],
  ['{{a}} {{input["lines"][1].n|', "note", '{{a}} {{input["lines"][1].note'],
])("%s and %s give %s", (text, label, expected) => {
  expect(accept(text, rowsAt(text), label)).toBe(expected);
});

test("nothing is offered outside a placeholder", () => {
  expect(["input.|", "{{input}} input.|", "{{nothing.|"].flatMap(rowsAt)).toEqual([]);
});

test("JSONata starts from the last output and passes through arrays", () => {
  const labelsAt = (text) => dataLabels(completeJsonata(...atCursor(text), names));
  for (const text of ["$sum(|", "$input.lines.|", "$input.lines[qty > 1].|", "$event.body.lines[|"])
    expect(labelsAt(text)).toEqual(["sku", "price", "qty", "note"]);
});

test.each([
  ["javascript", 'last_output.lines[0]["unit price"]'],
  ["python", 'last_output["lines"][0]["unit price"]'],
  ["template", '{{last_output.lines[0]["unit price"]}}'],
  ["jsonata", "lines[0].`unit price`"],
])("a path in %s", (notation, expected) => {
  expect(writePath(["last_output", "lines", 0, "unit price"], notation)).toBe(expected);
});
