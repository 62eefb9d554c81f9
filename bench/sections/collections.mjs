import assert from "node:assert/strict";
import { compare, underTarget } from "../table.mjs";
import { median, sampleInTurn, timeMs } from "../timing.mjs";

const BATCH = 10_000;
const SIZES = [1000, 100_000];
const UPSERT_TARGET_MS = 3000;
const PAGE = 100;
const CALLS = 1000;
const CALL_TARGET_MS = 1;

const rows = (from, count) =>
  Array.from({ length: count }, (_, at) => ({
    n: from + at,
    name: `Item ${from + at}`,
    price: at / 4,
    inStock: at % 2 === 0,
  }));

/** For a collection of this size: the query, and the `n` of the first record that it gives. */
const PAGES = {
  "One record by its unique field": (size) => [{ filter: { n: size / 2 } }, size / 2],
  "A page by a narrow range of it": (size) => [{ filter: { n: { $gte: size - PAGE } } }, size - PAGE],
  "A page by a wide range, sorted by it": (size) => [{ filter: { n: { $gte: size / 2 } }, sort: "n" }, size / 2],
  "A page by a wide range, oldest first": (size) => [{ filter: { n: { $gte: size / 2 } } }, size / 2],
  "The newest page": (size) => [{ sort: "-createdAt" }, size - 1],
};

/** Each reads one record `input.calls` times. */
const CALLERS = {
  JavaScript: {
    code: `import { collections } from "runnel"
result = 0
for (let call = 0; call < input.calls; call++) result += (await collections.get("of1000", input.id)).n + 1`,
  },
  Python: {
    language: "python",
    code: `from runnel import collections
result = sum(collections.get("of1000", input["id"])["n"] + 1 for _ in range(input["calls"]))`,
  },
};

export const collections = {
  about: "pages from 100,000 records beside 1,000, writing many at once, and a script's calls",
  async measure({ api, publish }) {
    for (const size of SIZES) {
      await api("POST", "/collections", { name: `of${size}`, unique: ["n"] });
      for (let from = 0; from < size; from += BATCH)
        await api("POST", `/collections/of${size}/upsert`, rows(from, Math.min(BATCH, size)));
    }

    const table = [];
    for (const [work, pageOf] of Object.entries(PAGES)) {
      const reads = SIZES.map((size) => {
        const [{ filter = {}, sort = "" }, first] = pageOf(size);
        const path = `/collections/of${size}/records?${new URLSearchParams({ filter: JSON.stringify(filter), sort })}`;
        return async () => assert.equal((await api("GET", path))[0].n, first);
      });
      const [small, large] = (await sampleInTurn(reads, { rounds: 100 })).map(median);
      table.push(compare(work, large, small, { against: "1,000 records", atMost: 2 }));
    }

    await api("POST", "/collections", { name: "synced", unique: ["n"] });
    const sync = await publish([
      { code: 'result = await collections.upsert("synced", input)', collections: ["synced"] },
    ]);
    const batch = rows(0, BATCH);
    for (const [work, counts] of [
      ["A script upserts 10,000 new records", { created: BATCH, updated: 0 }],
      ["The same 10,000 again", { created: 0, updated: BATCH }],
    ]) {
      table.push(underTarget(work, await timeMs(() => sync(batch, counts)), UPSERT_TARGET_MS));
    }

    const [{ id }] = await api("GET", "/collections/of1000/records?limit=1");
    for (const [language, config] of Object.entries(CALLERS)) {
      const call = await publish([{ ...config, collections: ["of1000"] }]);
      const [times] = await sampleInTurn([() => call({ id, calls: CALLS }, CALLS)], { rounds: 7 });
      table.push(underTarget(`A call from ${language} to a collection`, median(times) / CALLS, CALL_TARGET_MS));
    }
    return table;
  },
};
