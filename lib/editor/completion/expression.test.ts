import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { completeInJson, completeTemplateFully, matchingRows, needsScript } from "./template";
import { accept, atCursor, names } from "./testing/order";
import { createScriptService } from "./typescript/service";

const read = (path) => JSON.parse(readFileSync(`public/${path}`, "utf8"));
const { complete } = createScriptService(read("monaco/standard-types.json"), async (name) =>
  read(`sandbox/types/${name}.json`),
);

test.each([
  ["Hi {{input.customer.email.toUp|}}", "toUpperCase", "Hi {{input.customer.email.toUpperCase}}"],
  ["{{input.lines.fil|ter}}", "filter", "{{input.lines.filter}}"],
  [
    "{{1 + 1}} {{input.lines.map((l) => ({ a: { b: 1 }}) && l.|)}}",
    "qty",
    "{{1 + 1}} {{input.lines.map((l) => ({ a: { b: 1 }}) && l.qty)}}",
  ],
  ["{{'a' + input.customer.fi|", "first name", `{{'a' + input.customer["first name"]`],
  ["{{$now.plus({ da| })}}", "days", "{{$now.plus({ days })}}"],
  ["{{DateTime.fromI|", "fromISO", "{{DateTime.fromISO"],
  ["{{helpers.slu|", "slugify", "{{helpers.slugify"],
  ["{{Ma|", "Math", "{{Math"],
  ["{{$n|", "$now", "{{$now"],
])("%s and %s give %s", async (text, label, expected) => {
  const rows = matchingRows(await completeTemplateFully(...atCursor(text), names, complete), ...atCursor(text));
  expect(accept(text, rows, label)).toBe(expected);
});

test("in JSON, quotes are read and written escaped", async () => {
  const text = '{\n"a": "{{(",\n"b": "{{\\"x\\" + input.customer.|}}"}';
  expect(accept(text, await completeInJson(...atCursor(text), names, complete), "first name")).toContain(
    '\\"x\\" + input.customer[\\"first name\\"]}}"',
  );
});

test("a path, and text outside the braces, do not load the service", () => {
  const texts = ["{{inp|", "{{input.customer.|", "{{input.lines[|", "{{1 + 1}} a.|", "{{it's}} a.|"];
  expect(texts.filter((text) => needsScript(...atCursor(text), names))).toEqual([]);
});
