import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { fromPieces, toPieces } from "./pieces";

const rowsOf = (count, from = 0) =>
  Array.from({ length: count }, (_, at) =>
    createHash("sha256")
      .update(`${from + at}`)
      .digest("hex"),
  );

/** Stores the text as a database would, in UTF-8, and gives how many characters were new. */
async function store(rows, text) {
  let added = 0;
  rows.delete("whole");
  for (const row of toPieces("whole", text)) {
    if (!rows.has(row.name)) added += row.text.length;
    rows.set(row.name, Buffer.from(row.text).toString());
  }
  expect((await fromPieces(rows.get("whole"), async (names) => names.map((name) => rows.get(name)))) === text).toBe(
    true,
  );
  return added;
}

test("no cut falls inside a character", async () => {
  for (const lead of ["", "a"]) await store(new Map(), lead + "😀".repeat(100_000));
});

test("a large value that gains a little, at any place, costs a little", async () => {
  const [rows, all] = [new Map(), rowsOf(60_000)];
  expect(await store(rows, JSON.stringify({ page: 0, all }))).toBeGreaterThan(4_000_000);
  for (const [page, at] of [all.length, 0, 30_000].entries()) {
    all.splice(at, 0, ...rowsOf(20, -100 * (page + 1)));
    expect(await store(rows, JSON.stringify({ page: page + 1, all }))).toBeLessThan(60_000);
  }
});
