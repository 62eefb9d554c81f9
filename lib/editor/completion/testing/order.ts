import { shapeOf } from "../../shapes/shape";
import { applyEdits } from "../suggestion";

export const order = {
  customer: { email: "ann@example.org", "first name": "Ann" },
  items: 2,
  lines: [
    { sku: "A1", price: 2.5, qty: 2 },
    { sku: "B2", price: 4, qty: 1, note: "gift" },
  ],
};

export const namesOf = (values) => Object.entries(values).map(([name, value]) => ({ name, shape: shapeOf(value) }));

export const names = namesOf({ input: order, event: { body: order }, state: {}, last_output: order.lines });

/** Splits text at the `|` that stands for the cursor. */
export const atCursor = (text) => [text.replace("|", ""), text.indexOf("|")] as const;

export const dataLabels = (rows) => rows.filter(({ rank }) => rank === 0).map(({ label }) => label);

export function accept(text, rows, label) {
  const row = rows.find((one) => one.label === label);
  return applyEdits(text.replace("|", ""), [row, ...(row.alsoEdit ?? [])]);
}
