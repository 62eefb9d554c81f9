import fc from "fast-check";
import { expect, test } from "vitest";
import { parseInSlices } from "./json-slices";
import { parseJson, stringifyJson } from "./json-text";
import { DEFAULT_SIZE_LIMITS } from "./limits";

const sliced = (text, valuesASlice) => parseInSlices(text, DEFAULT_SIZE_LIMITS, { valuesASlice });

/** The value's text, which shows the order of its keys, or the message. */
const outcome = async (parse) => {
  try {
    return stringifyJson(await parse());
  } catch (error) {
    return error.message;
  }
};

async function expectSame(text, valuesASlice) {
  expect(await outcome(() => sliced(text, valuesASlice)), text).toBe(await outcome(() => parseJson(text)));
}

test("wherever a text is cut, it gives the value that it gives whole", async () => {
  const values = fc.sample(fc.array(fc.jsonValue({ maxDepth: 4 })), { seed: 3, numRuns: 150 });
  await Promise.all(values.map((value, at) => expectSame(JSON.stringify(value, null, at % 3), 1 + (at % 5))));
});

test.each([
  '{"b":[1,2,3],"7":{"x":1,"y":[4,5,6]},"1":[[],{},[7,8]],"b":{"c":1,"d":2},"b":[9,10]}',
  '{"a":1,"__proto__":{"x":1,"y":2,"z":3},"":[1,2,3],"\\u0061\\"" : [",", "]", "\\\\", ":"]}',
  "[1,2,9007199254740993,[3,-9007199254740993,1e400],4]",
  ...["[1,2,[,3],4]", "[1,2,,3]", "[1,2,3,]", '{"a":1,"b":2,}', '{"a":1,"b",3:4}', "[1,2,3}", "[1,[2,3,4]"],
  ...["[1,2],[3,4]", "[1,2,3]]", '[1,\n2,\n3,\nx,"a"]', '[1,2,3,"a', '{"a":1,"b":2,3,4}'],
])("%s is read or refused as it is whole", async (text) => {
  for (const size of [1, 2, 3]) await expectSame(text, size);
});

test("other work goes on between slices", async () => {
  const order = [];
  const parsed = sliced("[1,2,3,4,5,6]", 2).then(() => order.push("parsed"));
  setTimeout(() => order.push("other"));
  await parsed;
  expect(order).toEqual(["other", "parsed"]);
});

test("values past the limit are refused before any is built, and commas in strings are none", async () => {
  const limits = { jsonDepth: 9, jsonValues: 3 };
  expect(await parseInSlices('[1,",,,,[{",3]', limits)).toHaveLength(3);
  await expect(parseInSlices("[1,2,3,4,broken", limits)).rejects.toThrow("More than 3 values at line 1, column 7");
});
