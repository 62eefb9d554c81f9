// The answers are those of Node.js 20, or of a newer V8 for the methods that it lacks.
import { describe, expect, test } from "vitest";
import { readAnswers } from "../testing/everyday";
import { runScript } from "./testing/run-script";
import { RUNTIMES } from "./testing/runtimes";

const ANSWERS = readAnswers(new URL("testing/everyday.txt", import.meta.url));
const attempt = (call) =>
  `try { result.push(JSON.stringify(await (${call}))) } catch (error) { result.push("throws " + error.name) }`;

describe.each(RUNTIMES)("on $runtime", ({ run }) => {
  // Reading RegExp.$1 changes how all of a script's matches run, so the other calls get a script without it.
  test.each([true, false])("everyday calls give what Node.js gives (with the last match: %s)", async (readsLast) => {
    const calls = Object.keys(ANSWERS).filter((call) => readsLast || !call.includes("RegExp.$"));
    const { value, error } = await run(`result = []\n${calls.map(attempt).join("\n")}`, { features: { fetch: true } });
    expect(error).toBeUndefined();
    expect(calls.map((call, at) => [call, value[at]])).toEqual(calls.map((call) => [call, ANSWERS[call]]));
  });

  test("a BigInt and a float are ordered by value, whatever their signs and sizes", async () => {
    const code = `[0n, 1n, 3n, 4n, 2n ** 53n + 1n, 2n ** 64n, 10n ** 30n].flatMap((n) => [n, -n]).map((n) =>
      [0.25, 1.5, 3.5, 4, 2 ** 53, 1e19, 1e30, 1e300].flatMap((f) => [f, -f]).map((f) => [n < f, n >= f, f < n, n == f]))`;
    expect((await run(`result = ${code}`)).value).toEqual((0, eval)(code));
  });
});

test.each([
  ["[3, 1, 2].sort((a, b) => a > b)", "must give a number"],
  ["const R = RegExp; /(a)/.test('a'); R.$1", "Read the last match as RegExp.$1"],
])("QuickJS refuses %s", async (code, words) => expect((await runScript(code)).error.message).toContain(words));
