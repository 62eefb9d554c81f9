import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatPath } from "@/lib/flow/json";
import { readDraggedPath } from "./drag";
import { jsonLines } from "./json-lines";
import { MAX_MATCHES, search } from "./search";
import { findLists } from "./tables";
import { textHunks } from "./text-hunks";
import { FIRST_PAGE, idOf, treeRows } from "./tree-rows";
import { previewOf, take } from "./values";

function found(value, query) {
  const slices = search(value, query);
  for (;;) {
    const slice = slices.next();
    if (slice.done) return slice.value;
  }
}

const many = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `row ${id}` }));
const pathsOf = (rows) => rows.map(({ path }) => formatPath(path));

describe("the tree", () => {
  test("shows a page of a long list, with its first item open", () => {
    const rows = treeRows(many, new Map());
    expect(pathsOf(rows.slice(0, 4))).toEqual(["[0]", "[0].id", "[0].name", "[1]"]);
    expect(rows.at(-1).more).toEqual({ shown: FIRST_PAGE, left: many.length - FIRST_PAGE });
  });

  test("keeps closed what the person closed", () => {
    expect(pathsOf(treeRows({ a: { b: 1 }, c: { d: 2 } }, new Map([[idOf(["a"]), 0]])))).toEqual(["a", "c", "c.d"]);
  });

  test("a marked row shows open, however far down its list", () => {
    const rows = treeRows({ many }, new Map(), undefined, [
      ["many", 19_999],
      ["gone", 3],
    ]);
    expect(pathsOf(rows.slice(-3))).toEqual(["many[19999]", "many[19999].id", "many[19999].name"]);
    expect(rows.at(-4).more).toEqual({ shown: FIRST_PAGE, left: many.length - FIRST_PAGE - 1 });
  });

  test("a search shows only the way to each match, however far down", () => {
    const value = { many, other: 1 };
    const rows = treeRows(value, new Map(), found(value, "ROW 19999").branches);
    expect(pathsOf(rows)).toEqual(["many", "many[19999]", "many[19999].name"]);
  });
});

test("a search takes its text literally, reads keys and big integers, and stops at a limit", () => {
  expect(found({ "a.c": 1, abc: 2, list: ["(a.c"] }, "a.c").count).toBe(2);
  expect(found({ id: 12345678901234567890n }, "67890").count).toBe(1);
  expect(found(many, "row").count).toBe(MAX_MATCHES);
});

test("the JSON view's lines are indented JSON", () => {
  const text = ({ depth, name, value, punctuation }) =>
    `${"  ".repeat(depth)}${name === undefined ? "" : `${JSON.stringify(name)}: `}${value === undefined ? "" : previewOf(value, 2000)}${punctuation}`;
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect([...jsonLines(value)].map(text).join("\n")).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
  expect(take(jsonLines(many), 3)).toHaveLength(3);
});

test("a preview stays short whatever the value's size", () => {
  expect(previewOf({ id: 9007199254740993n, tags: [], none: null })).toBe(
    "{ id: 9007199254740993, tags: [], none: null }",
  );
  expect(previewOf({ many, text: "x".repeat(1e6) }).length).toBeLessThan(200);
});

describe("tables", () => {
  test("lists are found outermost first", () => {
    expect(findLists({ order: { lines: [1] }, empty: [], tags: ["a"] })).toEqual([["tags"], ["order", "lines"]]);
  });
});

test("a text diff numbers its lines and marks the changed words", () => {
  const [lines] = textHunks("a\nlet x = 1\nb", "a\nlet x = 2\nb\nc");
  expect(lines.map(({ sign, number }) => sign + number)).toEqual([" 1", "-2", "+2", " 3", "+4"]);
  expect(lines[2].parts.filter(({ isChanged }) => isChanged)).toEqual([{ text: "2", isChanged: true }]);
});

test("only a path is taken from a drag", () => {
  const read = (text) => readDraggedPath({ getData: () => text });
  expect(read('["input","unit price",0]')).toEqual(["input", "unit price", 0]);
  expect(["", "{", "[]", "[{}]", '"input"'].map(read)).toEqual(Array(5).fill(undefined));
});
