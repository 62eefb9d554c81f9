import { describe, expect, it } from "vitest";
import { JS_RUNTIMES, valueOf } from "@/lib/script/libraries/testing/value-of";

const CASES = [
  ["slugify", ["  Crème Brûlée & Co.: it's 100% good! "], "creme-brulee-co-its-100-good"],
  ["slugify", ["snake_case — dashed-words 東京"], "snake-case-dashed-words-東京"],
  [
    "extractEmails",
    ["<a.b+c@x.co.uk>, 'o'neil@y.test', müller@z.de. And...d@e.test"],
    ["a.b+c@x.co.uk", "o'neil@y.test", "müller@z.de", "d@e.test"],
  ],
  ["extractEmails", ["@handle, a@b"], []],
  [
    "html2markdown",
    ['<h1>Hats &amp; caps</h1><ul><li><a href="/a">A</a></li><li><b>B</b></li></ul><script>x()</script>'],
    "# Hats & caps\n\n- [A](/a)\n- **B**",
  ],
  ["formatDate", ["2024-03-05T23:30:00-02:00"], "2024-03-06"],
  ["formatDate", ["Tue, 5 Mar 2024 23:30 EST"], "2024-03-06"],
  ["formatDate", [0, "EEEE d MMM yyyy, HH:mm"], "Thursday 1 Jan 1970, 00:00"],
];

describe.each(JS_RUNTIMES)("helpers on %s", (runtime) => {
  const call = (name, args) => valueOf(runtime, `return helpers.${name}(...input)`, { input: args });

  it.each(CASES)("%s%j", async (name, args, expected) => {
    expect(await call(name, args)).toEqual(expected);
  });

  it("says what was wrong with an argument", async () => {
    await expect(call("slugify", [])).rejects.toThrow("slugify takes text, but was given undefined");
    for (const text of ["soon", "Order 12", "05.03.2024", "2024-02-30"])
      await expect(call("formatDate", [text])).rejects.toThrow(`formatDate cannot read "${text}" as a date`);
    await expect(call("formatDate", [null])).rejects.toThrow("formatDate cannot read null as a date");
  });

  it("gets through a long word that is no address", async () => {
    expect(await call("extractEmails", [`${"ab.".repeat(30_000)} a@b.test`])).toEqual(["a@b.test"]);
  });

  it("has them as globals only where the style says so", async () => {
    const code = "return typeof html2markdown";
    expect(await valueOf(runtime, code)).toBe("undefined");
    expect(await valueOf(runtime, code, { features: { helperGlobals: true } })).toBe("function");
  });
});
