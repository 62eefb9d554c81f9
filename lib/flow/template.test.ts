import fc from "fast-check";
import { expect, test } from "vitest";
import { fillValue } from "./template";
import { fillJson } from "./template-body";
import { fillHeaders, fillUrl, mergeQueries } from "./template-http";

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
  ['{{input["}}"].length}}', 3],
  ["{{true}}", true],
  ["{{ 1.5 }}", 1.5],
  ["id {{big}}", "id 18446744073709551616"],
  ["{{{n}}}", "{0}"],
  ['{{"{{"}}n}}', "{{n}}"],
  ["never closed {{input.n", "never closed {{input.n"],
])("%s", (template, value) => expect(fillValue(template, scope)).toEqual(value));

test.each([
  ["{{input.xs[2]}}", "input.xs[2]"],
  ["{{input.toString}}", "input.toString"],
  ["{{input.xs.map(String}}", "without its partner"],
  ["{{ }}", "is empty"],
  ["{{input.n-1}}", "{{input.n - 1}}"],
  ["{{input.n-input.big}}", "{{input.n - input.big}}"],
  ["{{Math.PI}}", "{{(Math.PI)}}"],
  ["{{secrets.KEY}}", "secrets are for HTTP steps"],
])("%s is refused", (template, words) => expect(() => fillValue(template, scope)).toThrow(words));

test("any text stays data in a JSON body and in a URL", () => {
  const hostile = fc
    .string({ unit: fc.constantFrom(...'"\\{}[],:/?#&=%\n é😀a', "{{input}}") })
    .filter((text) => text.trim());
  const property = fc.property(hostile, (text) => {
    const within = scopeWith(text);
    expect(fillJson('{"a \\" {{input}}": "{{input}}", "b": [{{input}}]}', within).value).toEqual({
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

test.each(["/a/{{input}}", "/a/{{input}}.json?b=1", "/a({{input ?? null}})", "{{input}}"])(
  "%s fails when its part of the path is missing",
  (url) => {
    for (const id of ["", " ", null]) expect(() => fillUrl(url, scopeWith(id))).toThrow(/is (empty|null)/);
    expect(fillUrl(url, scopeWith(0))).toContain("0");
  },
);

test("a part of a URL may be empty in the query, or where its fallback says so", () => {
  expect(fillUrl('/a/{{input ?? ""}}?q={{input}}', scopeWith(""))).toBe("/a/?q=");
});

test.each([
  ["content-disposition", 'attachment; filename="{{input}}.csv"', 'a"; b', 'attachment; filename="a\\"; b.csv"'],
  ["content-disposition", "inline; filename=to {{input}}.csv", "a; b", 'inline; filename="to a; b.csv"'],
  ["content-disposition", "inline; filename={{input}}", "я", `inline; filename="?"; filename*=UTF-8''%D1%8F`],
  ["content-disposition", 'inline; filename={{input ?? {"a":{"b":";"}}}}', "a b", 'inline; filename="a b"'],
  ["content-disposition", "{{input}}", 'inline; filename="a"', 'inline; filename="a"'],
  ["location", "/{{input}}", "café?a=%20", "/caf%C3%A9?a=%20"],
  ["x-optional", "{{input}}", null, undefined],
])("%s: %s with %j", (name, template, input, value) => {
  expect(fillHeaders({ [name]: template }, scopeWith(input))).toEqual({ [name]: value });
});

test("a header's name matches in any case, and no other name does", () => {
  const within = { ...scopeWith({ headers: { etag: 1 }, id: 2 }), event: { headers: { "x-id": 3 } } };
  const names = ["{{input.headers.ETag}}", "{{input.ID ?? 0}}", '{{$trigger.headers["X-Id"] ?? 0}}'];
  expect(fillValue(names, within)).toEqual([1, 0, 3]);
});

test("a query that is merged into a base URL's keeps the order of its pairs", () => {
  expect(mergeQueries("v=1&key=k", "a=1&b=1&v=2&a=2")).toBe("v=2&key=k&a=1&b=1&a=2");
});

test("a line break in a header fails", () => {
  expect(() => fillHeaders({ "X-Note": "{{input}}" }, scopeWith("a\r\nb: c"))).toThrow('"x-note" holds a line break');
});
