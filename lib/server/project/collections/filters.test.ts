import fc from "fast-check";
import { v7 } from "uuid";
import { beforeAll, describe, expect, test } from "vitest";
import { code, manual } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();

/** Gives the function that lists the places, in `records`, of those that a filter matches. */
async function collectionOf(name, records, definition = {}) {
  await server.api.collections.create({ name, ...definition });
  for (const [at, record] of records.entries()) await server.api.records.create(name, { ...record, at });
  return async (filter, query?) => (await server.api.records.list(name, { filter, ...query })).data.map(({ at }) => at);
}

test("createdAt and updatedAt take a whole day, a month or a time in any zone, and nothing else", async () => {
  const found = await collectionOf("dated", [{}]);
  const [{ createdAt }] = (await server.api.records.list("dated")).data;
  const [day, month] = [createdAt.slice(0, 10), createdAt.slice(0, 7)];
  const ahead = new Date(Date.parse(createdAt) + 2 * 36e5).toISOString().replace("Z", "+02:00");
  const finer = createdAt.replace("Z", "001Z");
  for (const field of ["createdAt", "updatedAt"]) {
    const matching = [day, ahead, { $in: [day] }, { $gte: day, $lte: day }, { $lte: month }, { $gte: ahead }];
    for (const wanted of [...matching, { $lt: finer }, { $lte: "9999-12-31T23:59:59-12:00" }, { $ne: null }])
      expect(await found({ [field]: wanted }), JSON.stringify(wanted)).toEqual([0]);
    for (const wanted of [{ $gt: day }, { $lt: day }, { $ne: day }, { $gt: month }, { $gt: ahead }, finer, null])
      expect(await found({ [field]: wanted }), JSON.stringify(wanted)).toEqual([]);
    for (const wanted of ["2026-02-30", "30/12/2026", { $gt: Date.now() }, { $lt: "yesterday" }, "2026-12-30T25:00"])
      await expect(found({ [field]: wanted })).rejects.toThrow("takes a day or a time");
  }
});

describe.each([[[]], [["due"]]])("times of one's own, with the unique fields %j", (unique) => {
  const times = [
    "2026-12-30T09:00:00.000Z",
    "2026-12-30T10:00:00+02:00",
    "2026-12-30T09:00:00Z",
    "2026-12-29T23:30:00-10:00",
    "2026-12-30 09:00:00.5",
    "2026-12-31T01:00+14:00",
    "2026-12-30",
    "2026-11-01T00:00:00+0100",
    "2027-02-01T00:00:00.000Z",
  ];
  const msOf = (text) => Date.parse(text.includes(" ") ? `${text.replace(" ", "T")}Z` : text);
  let found;
  beforeAll(async () => {
    const records = [...times, "", "never", null].map((due) => ({ due }));
    found = await collectionOf(`due ${unique.length}`, records, { unique });
  });

  test("compare as moments, however each is written", async () => {
    const tests = { $gt: (d) => d > 0, $gte: (d) => d >= 0, $lt: (d) => d < 0, $lte: (d) => d <= 0, $in: (d) => !d };
    const near = fc.tuple(fc.integer({ min: -30, max: 60 }), fc.constantFrom("Z", "+05:30", "-11:00"));
    const others = fc
      .sample(near, { seed: 1, numRuns: 8 })
      .map(([hours, zone]) => new Date(Date.parse("2026-12-30") + hours * 36e5).toISOString().replace("Z", zone));
    for (const time of [...times.filter((text) => text.length > 10), ...others])
      for (const [operator, holds] of Object.entries(tests))
        expect(await found({ due: { [operator]: operator === "$in" ? [time] : time } }), operator + time).toEqual(
          times.flatMap((stored, at) => (holds(msOf(stored) - msOf(time)) ? at : [])),
        );
  });

  test("sort as moments, from page to page", async () => {
    const order = [11, 9, 7, 6, 1, 0, 2, 4, 3, 5, 8, 10];
    expect(await found({}, { sort: "due" })).toEqual(order);
    expect(await found({ due: "2026-12-30" }, { sort: "due", offset: 1, limit: 2 })).toEqual([1, 0]);
    const paged = [];
    let cursor;
    do {
      const page = await server.api.records.list(`due ${unique.length}`, { sort: "-due", limit: 5, cursor });
      paged.push(...page.data.map(({ at }) => at));
      cursor = page.nextCursor;
    } while (cursor);
    expect(paged).toEqual(order.toReversed());
  });

  test("belong to the day that they name", async () => {
    expect(await found({ due: "2026-12-30" })).toEqual([0, 1, 2, 4, 6]);
    expect(await found({ due: { $gt: "2026-12-30" } })).toEqual([5, 8]);
    expect(await found({ due: { $lte: "2026-12-29" } })).toEqual([3, 7]);
    expect(await found({ due: { $nin: ["2026-12-30", "", null] } })).toEqual([3, 5, 7, 8, 10]);
  });
});

test.each([true, false])("a value of another type is converted or refused (types declared: %s)", async (isDeclared) => {
  const fields = Object.entries({ no: "number", zip: "string", open: "boolean" }).map(([name, type]) => ({
    name,
    type,
  }));
  const records = [
    { no: 7, zip: "1010", open: true, tags: ["red"] },
    { no: 9007199254740993n, zip: "0420", open: false },
    {},
  ];
  const found = await collectionOf(`tickets ${isDeclared}`, records, { fields: isDeclared ? fields : [] });
  expect(await found({ no: "7", zip: 1010, open: "true" })).toEqual([0]);
  expect(await found({ no: { $gt: " 10" } })).toEqual([1]);
  expect(await found({ no: { $ne: "7" } })).toEqual([1, 2]);
  expect(await found({ no: { $in: ["9007199254740993", null] } })).toEqual([1, 2]);
  expect(await found({ tags: { $in: [null, "", [], {}] } })).toEqual([1, 2]);
  await expect(found({ no: { $lt: "1,5" } })).rejects.toThrow('"no" holds numbers');
  await expect(found({ no: { gte: 1 } })).rejects.toThrow('"no" holds numbers');
  await expect(found({ zip: { $gt: 500 } })).rejects.toThrow('"zip" holds text');
  await expect(found({ zip: ["1010", "0420"] })).rejects.toThrow("use $in");
  await expect(found({ tags: "red" })).rejects.toThrow('"tags" holds lists');
  if (isDeclared) await expect(found({ no: { $ne: "" } })).rejects.toThrow('"no" holds numbers');
  else expect(await found({ no: "A7" })).toEqual([]);
});

test("a path into a field is refused, and a name with a dot in it is not", async () => {
  const found = await collectionOf("homes", [{ place: { city: "Graz" }, tags: ["a"], "no.": 1, "a.b": 2 }]);
  expect(await found({ "no.": 1, "a.b": 2 })).toEqual([0]);
  for (const filter of [{ "place.city": { $ne: "Graz" } }, { "tags[0]": "a" }, { place: { city: { $ne: "Graz" } } }])
    await expect(found(filter)).rejects.toThrow("inside");
  await expect(found({}, { sort: "-place.city" })).rejects.toThrow('inside "place"');
});

test.each(["quickjs", "v8", "the client"])("what JSON cannot hold is refused in a filter, by %s", async (runtime) => {
  const name = `members of ${runtime}`;
  await collectionOf(name, [{ email: "a@x.example" }, {}]);
  const filters = `[{ n: NaN }, { n: { $ne: Infinity } }, { n: { $in: [1, undefined] } }, { n: { $in: [, 1] } },
    { n: new Date("soon") }, { n: /a/ }, { n: () => 1 }, { n: Promise.resolve(1) }]`;
  const source = `result = await Promise.all(${filters}.map((f) => collections.list("${name}", f).catch((e) => e.message)))`;
  const messages =
    runtime === "the client"
      ? await Promise.all(eval(filters).map((filter) => server.api.records.count(name, filter).catch((e) => e.message)))
      : (await server.api.runs.start({ flow: manual(code(source, { runtime, collections: [name] })) })).output;
  expect(messages.map((message) => message.split(". ")[0])).toEqual([
    "filter.n is NaN",
    "filter.n.$ne is Infinity",
    "filter.n.$in[1] is undefined",
    "filter.n.$in[0] is undefined",
    "filter.n is an invalid Date",
    "filter.n is a regular expression",
    "filter.n is a function",
    "filter.n is a Promise that was not awaited",
  ]);
});

test("a writer's own id or time is never dropped, and a record that was read can be written anywhere", async () => {
  const { collections, records } = server.api;
  for (const name of ["open", "closed"]) await collections.create({ name, unique: ["n"] });
  const read = await records.create("open", { n: 1 });
  const now = new Date().toISOString();
  for (const own of [{ id: v7() }, { id: v7(), createdAt: now, updatedAt: now }, { createdAt: "2020-01-01" }]) {
    await expect(records.create("open", { n: 2, ...own })).rejects.toThrow("has its own");
    await expect(records.update("open", read.id, own)).rejects.toThrow("has its own");
    await expect(records.upsert("open", [{ n: 1, ...own }])).rejects.toThrow("index 0 has its own");
  }
  await expect(records.update("open", read.id, { ...read, createdBy: "other" })).rejects.toThrow('own "createdBy"');
  await records.update("open", read.id, { ...read, a: 1 });
  await records.upsert("open", [{ id: read.id, n: 1, b: 2 }]);
  expect(await records.update("open", read.id, { ...read, c: 3 })).toMatchObject({ a: 1, b: 2, c: 3 });
  await records.delete("open", read.id);
  expect(await records.create("closed", read)).toMatchObject({ n: 1 });
});

test("fields that the records do not fit are refused, as is a change to an older revision", async () => {
  const { collections } = server.api;
  await collectionOf("prices", [{ price: 1 }, { price: "two" }, { price: null }, {}]);
  const change = (field, revision?) => collections.update("prices", { fields: [field], revision });
  await expect(change({ name: "price", type: "number" })).rejects.toThrow(/type number: .* in the record [\da-f-]{36}/);
  await expect(change({ name: "price", type: "json", required: true })).rejects.toThrow("missing in 2 records");
  expect(await collections.get("prices")).toMatchObject({ fields: [], revision: 1 });
  await change({ name: "at", type: "number", required: true }, 1);
  await expect(change({ name: "note", type: "string" }, 1)).rejects.toMatchObject({ code: "STALE_REVISION" });
});

test("a stored record that breaks a field can still be changed in its others", async () => {
  const { collections, records } = server.api;
  const { id } = await collections.create({ name: "older", fields: [{ name: "n", type: "number", required: true }] });
  const collection = (await server.services.db.resources.catalog("default")).collection.get("older");
  const time = new Date().toISOString();
  const row = { id: v7(), key: "00", createdAt: time, updatedAt: time, createdBy: null, data: { n: "one" } };
  await server.services.db.records.change(collection, (held) => held.put([row]));
  expect(await records.update(id, row.id, { done: true })).toMatchObject({ n: "one", done: true });
  await expect(records.update(id, row.id, { n: "two" })).rejects.toThrow("must be a number");
});

test("nobody reads what a write has not committed", async () => {
  const { collections, records } = server.api;
  await collections.create({ name: "pending" });
  const collection = (await server.services.db.resources.catalog("default")).collection.get("pending");
  const row = { id: v7(), key: "00", createdAt: "", updatedAt: "", createdBy: null, data: {} };
  await server.services.db.records.change(collection, async (held) => {
    await held.put([row]);
    expect(await held.find("id", [row.id])).toHaveLength(1);
    expect([await records.count("pending"), (await records.list("pending")).data]).toEqual([0, []]);
    await expect(records.get("pending", row.id)).rejects.toMatchObject({ status: 404 });
  });
  expect(await records.count("pending")).toBe(1);
});
