import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../base/installation";
import { code, manual, script } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();
const run = (step, ctx?) => server.api.runs.start({ flow: manual(step), ctx });
const BIG = 9007199254740993n;

describe.each([
  ["plain", []],
  ["keyed", ["v"]],
  ["paired", ["v", "at"]],
])("filters on a %s collection", (name, unique) => {
  const values = [2, -1.5, 10, BIG, BIG - 1n, "10", "apple", "Zebra", "é\0", true, null, { a: [1] }];
  beforeAll(async () => {
    await server.api.collections.create({ name, unique });
    for (const [at, v] of values.entries()) await server.api.records.create(name, { v, at, "odd'.\"key": at % 2 });
  });
  const found = async (filter, query?) =>
    (await server.api.records.list(name, { filter, ...query })).data.map(({ v }) => v);

  test("each operator compares exactly, and within one type", async () => {
    for (const v of values) expect(await found({ v })).toEqual([v]);
    expect(await found({ v: { $gt: 2 } })).toEqual([10, BIG, BIG - 1n]);
    expect(await found({ v: { $gte: -1.5, $lt: BIG } })).toEqual([2, -1.5, 10, BIG - 1n]);
    expect(await found({ v: { $lte: 2 } })).toEqual([2, -1.5]);
    expect(await found({ v: { $lt: "apple" } })).toEqual(["10", "Zebra"]);
    expect(await found({ v: { $in: ["apple", 2, null] } })).toEqual([2, "apple", null]);
    expect(await found({ v: { $in: [] } })).toEqual([]);
    expect(await found({ v: { $ne: 10 }, at: { $lt: 4 } })).toEqual([2, -1.5, BIG]);
    expect(await found({ v: 10, at: 2, "odd'.\"key": 0, absent: null })).toEqual([10]);
    expect(await server.api.records.count(name, { v: { $gt: 2 } })).toBe(3);
  });

  test("Runnel's own fields can be filtered too", async () => {
    const [first, second] = (await server.api.records.list(name)).data;
    expect(await found({ id: { $in: [second.id, first.id] } })).toEqual([2, -1.5]);
    expect(await found({ createdAt: { $gte: first.createdAt } })).toEqual(values);
    expect(await found({ createdAt: { $lt: first.createdAt } })).toEqual([]);
  });

  test.each([
    [undefined, [2, -1.5, 10, BIG, BIG - 1n]],
    ["-createdAt", [BIG - 1n, BIG, 10, -1.5, 2]],
    ["v", [-1.5, 2, 10, BIG - 1n, BIG]],
    ["-v", [BIG, BIG - 1n, 10, 2, -1.5]],
  ])("pages in the order %s", async (sort, wanted) => {
    const filter = { v: { $gt: -9 } };
    const seen = [];
    let cursor;
    do {
      const page = await server.api.records.list(name, { filter, sort, limit: 2, cursor });
      seen.push(...page.data.map(({ v }) => v));
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    expect(seen).toEqual(wanted);
    expect(await found(filter, { sort, offset: 3 })).toEqual(wanted.slice(3));
  });
});

test("bad input is refused by its cause", async () => {
  const { collections, records } = server.api;
  await collections.create({ name: "typed", fields: [{ name: "n", type: "number", required: true }] });
  await expect(collections.create({ name: " typed " })).rejects.toMatchObject({ status: 409 });
  await expect(collections.create({ name: "ids", unique: ["id"] })).rejects.toThrow(/externalId/);
  await expect(records.create("typed", {})).rejects.toThrow('needs the field "n"');
  await expect(records.create("typed", { n: "1" })).rejects.toThrow('a string in "n", which must be a number');
  await expect(records.create("typed", { n: 1, id: 7 })).rejects.toThrow('Runnel sets "id"');
  await expect(records.create("typed", { n: 1, s: "x".repeat(2 ** 20) })).rejects.toMatchObject({ status: 413 });
  await expect(records.upsert("typed", [{ n: 1 }])).rejects.toThrow("no unique fields");
  await expect(records.list("typed", { filter: { n: { $like: 1 } } })).rejects.toThrow('"$like" on "n"');
  await expect(records.list("typed", { cursor: "?" })).rejects.toMatchObject({ status: 400 });
  await expect(records.list("nowhere")).rejects.toMatchObject({ status: 404 });
  expect(await records.count("typed")).toBe(0);
});

test("a record is changed, replaced and deleted, and keeps what Runnel set", async () => {
  const { collections, records } = server.api;
  await collections.create({ name: "pens" });
  const pen = await records.create("pens", { colour: "red", n: BIG });
  const kept = { id: pen.id, createdAt: pen.createdAt, createdBy: pen.createdBy, updatedAt: expect.any(String) };
  expect(await records.update("pens", pen.id, { ...pen, colour: "blue" })).toEqual({
    ...kept,
    colour: "blue",
    n: BIG,
  });
  expect(await records.replace("pens", pen.id, { n: 1 })).toEqual({ ...kept, n: 1 });
  await records.delete("pens", pen.id);
  await expect(records.get("pens", pen.id)).rejects.toMatchObject({ status: 404 });
});

test("unique fields hold under racing writers, in upserts, and when they change", async () => {
  const { collections, records } = server.api;
  await collections.create({ name: "stock", unique: ["sku"], fields: [{ name: "n", type: "number" }] });
  const raced = await Promise.allSettled([1, 2, 3].map(() => records.create("stock", { sku: 0, note: "kept" })));
  expect(raced.map((one) => one.reason?.status ?? 201).sort()).toEqual([201, 409, 409]);

  const many = Array.from({ length: 1200 }, (_, sku) => ({ sku, n: sku % 2 }));
  await expect(records.upsert("stock", [...many, { sku: -1, n: "x" }])).rejects.toThrow("index 1200");
  await expect(records.upsert("stock", [{ n: 1 }])).rejects.toThrow('lacks the unique field "sku"');
  expect(await records.count("stock")).toBe(1);
  expect(await records.upsert("stock", [...many, { sku: 5, n: 7 }])).toEqual({ created: 1199, updated: 1 });
  const { data } = await records.list("stock", { filter: { sku: { $gte: 0 } }, limit: 6 });
  expect(data.map(({ sku, n, note }) => note ?? [sku, n])).toEqual(["kept", [1, 1], [2, 0], [3, 1], [4, 0], [5, 7]]);
  const newest = await records.list("stock", { filter: { sku: { $lt: 1100 }, n: 0 }, sort: "-id", limit: 1 });
  expect(newest.data).toMatchObject([{ sku: 1098 }]);
  await expect(records.update("stock", data[1].id, { sku: 2 })).rejects.toMatchObject({ status: 409 });

  await expect(collections.update("stock", { unique: ["n"] })).rejects.toThrow('have the same "n"');
  expect(await records.upsert("stock", [{ sku: 3 }])).toEqual({ created: 0, updated: 1 });
  await collections.update("stock", { unique: ["n", "sku"] });
  expect(
    await records.upsert("stock", [
      { sku: 3, n: 1 },
      { sku: 3, n: 0 },
    ]),
  ).toEqual({ created: 1, updated: 1 });
});

test.each(["quickjs", "v8"])("a script on %s has only the collections that its step lists", async (runtime) => {
  const name = `mine ${runtime}`;
  await server.api.collections.create({ name, unique: ["n"] });
  const source = `
    const why = (call) => call.then(() => "done", (error) => error.message)
    await collections.upsert("${name}", [{ n: ${BIG}n }, { n: 1 }])
    const [{ n }] = await collections.list("${name}", { n: { $gt: 1 } })
    result = [n, await why(collections.list("pens")), await why(collections.get("${name}")), await why(collections.list("${name}", { n: undefined })), await why(collections.create("${name}", { createdAt: "today" }))]`;
  const { output, steps } = await run(code(source, { runtime, collections: [name] }));
  expect(output).toEqual([
    BIG,
    expect.stringContaining('may not use the collection "pens"'),
    expect.stringContaining("Expected a record's id"),
    expect.stringContaining("filter.n is undefined"),
    expect.stringContaining('has its own "createdAt"'),
  ]);
  expect(steps.code.stats.dbQueryCount).toBe(5);
});

test("a run works on the selected records", async () => {
  await server.api.collections.create({ name: "jobs" });
  const selection = [await server.api.records.create("jobs", { n: 1 })];
  await server.api.records.create("jobs", { n: 2 });
  await run(script('for (const job of $selection) await collections.update("jobs", job.id, { ...job, done: true })'), {
    selection,
  });
  expect((await server.api.records.list("jobs")).data.map(({ done }) => done)).toEqual([true, undefined]);
});

test("the manual's script works", async () => {
  const manualPage = readFileSync(join(PACKAGE_ROOT, "docs/collections.md"), "utf8");
  const [definition, source] = [...manualPage.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, text]) => text);
  await server.api.collections.create(JSON.parse(definition));
  expect((await run(script(source))).output).toBe(11);
});

test("a collection that the step does not list is a wrong setting in both languages", async () => {
  const python = code('import runnel\nrunnel.collections.list("pens")', { language: "python" });
  for (const one of [code('await collections.list("pens")'), python])
    expect((await run(one)).error).toMatchObject({ reason: "config", message: expect.stringContaining("may not use") });
}, 60_000);
