import { expect, test } from "vitest";
import { exampleOfSchema, schemaOfExample } from "@/lib/steps/agent/schema";
import { fieldsIn, NEW_FIELD, withFields } from "./schema-fields";

test("rows keep all of a schema that they do not show", () => {
  const properties = {
    label: { type: "string", enum: ["a", "b"], description: "Which" },
    odd: { enum: [1, "x, y"] },
    age: { type: "integer", minimum: 0 },
    lines: { type: "array", items: { type: "object" } },
    note: { type: ["string", "null"] },
  };
  const schema = { type: "object", additionalProperties: false, properties, required: ["label"] };
  expect(withFields(schema, [...fieldsIn(schema), NEW_FIELD])).toEqual(schema);
  expect(() => withFields(schema, [...fieldsIn(schema), { ...NEW_FIELD, name: "age " }])).toThrow('named "age"');
});

test("an example gives a schema, and that a sample with all its fields", () => {
  const schema = schemaOfExample({ note: null, lines: [{ sku: "a" }, { sku: "b", count: 2 }] });
  expect(schema.properties.lines.items.required).toEqual(["sku"]);
  expect(exampleOfSchema(schema)).toEqual({ note: null, lines: [{ sku: "Sample", count: 1 }] });
  expect(exampleOfSchema({ properties: { self: { $ref: "#" } } })).toHaveProperty("self.self");
});
