import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { hashOf } from "./stored-json";

test("a text's hash is that of its UTF-8, wherever its pairs of surrogates lie", () => {
  for (const text of ["", "é", "😀".repeat(20_000), `x${"😀".repeat(20_000)}`, "\ud83d".repeat(20_000)])
    expect(hashOf(text)).toBe(createHash("sha256").update(text).digest("base64url"));
});
