import fc from "fast-check";
import { expect, test } from "vitest";
import { fillValue } from "./template";
import { fillHeaders, fillJson, fillUrl } from "./template-http";

const scopeWith = (input) => ({
  input,
  event: {},
  lastOutput: null,
  state: {},
  vars: {},
  selection: [],
  ancestors: [],
});
const scope = scopeWith({ n: 0, none: null, big: 2n ** 64n, xs: [1, 2], "x-id": "a", "}}": "odd" });

test.each([
  ["{{ input.n }}", 0],
  ["{{input.n ?? 5}}", 0],
  ["{{input.none}}", null],
  ["{{input.none ?? 'x'}}", "x"],
  ['{{input.no ?? input.xs[1] ?? "x"}}', 2],
  ['{{input.no ?? {"a":{"b":"}}"}}}}', { a: { b: "}}" } }],
  ["{{input.no?.deep ?? []}}", []],
  ["{{input.no ?? null}}", null],
  ["{{input.x-id}}{{input.xs.length}}", "a2"],
  ['{{input["}}"]}}', "odd"],
  ["id {{big}}", "id 18446744073709551616"],
  ["{{{n}}}", "{0}"],
  ['{{"{{"}}n}}', "{{n}}"],
  ["never closed {{input.n", "never closed {{input.n"],
])("%s", (template, value) => expect(fillValue(template, scope)).toEqual(value));

test.each([
  ["{{input.xs[2]}}", "input.xs[2]"],
  ["{{input.toString}}", "input.toString"],
  ["{{input.xs.map(String)}}", "not a path"],
  ["{{}}", "not a path"],
  ["{{secrets.KEY}}", "secrets are for HTTP steps"],
])("%s is refused", (template, words) => expect(() => fillValue(template, scope)).toThrow(words));

test("any text stays data in a JSON body and in a URL", () => {
  const hostile = fc.string({ unit: fc.constantFrom(...'"\\{}[],:/?#&=%\n é😀a', "{{input}}") });
  const property = fc.property(hostile, (text) => {
    const within = scopeWith(text);
    expect(fillJson('{"a \\" {{input}}": "{{input}}", "b": [{{input}}]}', within)).toEqual({
      [`a " ${text}`]: text,
      b: [text],
    });
    const url = new URL(fillUrl("https://shop.test/a/{{input}}/b?q={{input}}", within));
    expect([url.host, url.pathname.split("/").map(decodeURIComponent), [...url.searchParams]]).toEqual([
      "shop.test",
      ["", "a", text, "b"],
      [["q", text]],
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test("a placeholder that opens a URL is left as it is, and none can climb the path", () => {
  expect(fillUrl(" {{input}}/a", scopeWith("https://shop.test/v1"))).toBe("https://shop.test/v1/a");
  expect(() => fillUrl("https://shop.test/a/{{input}}/b", scopeWith(".."))).toThrow("path");
});

test("a line break in a header fails", () => {
  expect(() => fillHeaders({ "X-Note": "{{input}}" }, scopeWith("a\r\nb: c"))).toThrow('"x-note" holds a line break');
});
