import { expect, test } from "vitest";
import { N8N_DATA } from "@/lib/script/n8n/data";
import { STYLES } from "@/lib/script/styles";
import { recordTrace } from "./record";
import { byName, jobOf, rerunOf, traceJob } from "./testing/run";
import { siteOf } from "./trace";

const items = [{ n: 1 }, { n: 0 }].map((json) => ({ json }));

test.each([
  ["n8n", "javascript", "const { n } = $json\nif (!n) throw new Error('none')\nreturn { n }", [1, 2, 3, 1, 2, 2]],
  ["arguments", "typescript", "type N = number\nexport function main(n: N) {\n  throw new Error('none')\n}", [3]],
  ["arguments", "python", "def main(n: int):\n    m = n\n    return 1 / m", [2, 3]],
])("the %s style is traced on its own lines in %s", async (style, language, code, expected) => {
  const job = jobOf(language, code, {}, { rule: STYLES[style].gives(language, true).rule });
  const rerun = rerunOf({ ...job, names: { inputs: { n: 0 }, [N8N_DATA]: { items, count: 2, timeZone: "UTC" } } });
  const { traced, result } = await recordTrace({ code, run: rerun, runPlain: rerun, rerun });
  const lines = Array.from({ length: traced.trace.length }, (_, moment) => siteOf(traced.trace, moment).line);
  expect(lines).toEqual(expected);
  expect([result.error.line, lines[traced.trace.thrownAt]]).toEqual([expected.at(-1), expected.at(-1)]);
});

test.each([
  [true, "return { n: $json.n || missing }", "$json", ["items", 1, "json"]],
  [false, "return $input.all().map((one) => one.json.n || missing)", "one", ["items", 1]],
  [false, "for (const { json } of items) json.n || missing", "json", ["items", 1, "json"]],
])("an n8n script that fails on an item says which (for each: %s): %s", async (each, code, name, inputPath) => {
  const job = jobOf("javascript", code, {}, { rule: STYLES.n8n.gives("javascript", each).rule });
  const { trace, state } = await traceJob({ ...job, names: { [N8N_DATA]: { items, count: 2, timeZone: "UTC" } } });
  const { stack } = await state(trace.thrownAt);
  expect(byName(stack[0])[name]).toMatchObject({ inputPath });
});
