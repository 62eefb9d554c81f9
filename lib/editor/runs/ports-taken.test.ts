import { expect, test } from "vitest";
import { script } from "../testing/flows";
import { portsTaken } from "./ports-taken";

const router = script("a", "", { style: "n8n", outputs: ["true", "false"] });
const [yes, no] = [{ json: {} }, { json: {}, port: "false" }];

test.each([
  [{ port: "true", output: [yes] }, ["true"]],
  [{ port: "true", output: [no] }, ["false"]],
  [{ port: "true", output: [no, yes] }, ["true", "false"]],
  [{ port: "true", output: [] }, []],
  [{ port: "error", output: { error: "x" } }, ["error"]],
  [{ output: null }, []],
  [{ port: "true", output: null, outputIn: "a" }, undefined],
])("a step that routes items, with the record %j, left by %j", (record, ports) => {
  expect(portsTaken(router, record)).toEqual(ports);
});

test("any other step left by its record's port, whatever its output", () => {
  expect(portsTaken({ key: "a", kind: "condition", config: {} }, { port: "false", output: [yes] })).toEqual(["false"]);
});
