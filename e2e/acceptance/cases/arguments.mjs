// The `arguments` style, and its scripts in other styles.
import { chain, constant, fails, gives, has, js, py, ts } from "../kit.mjs";

const STYLE = { style: "arguments" };
const OFFERS = { message: has('"arguments"') };

export default () => [
  gives(
    "by name, with a default",
    ts("export async function main(net: number, id: string, vat = 0.5) { return [id, net * vat] }", STYLE),
    { id: "A", net: 8 },
    ["A", 4],
  ),
  gives(
    "in one object",
    js("function main({ a, b: other, c = 4, ...rest }) { return { sum: a + other + c, rest } }", STYLE),
    { a: 1, b: 2, d: 5 },
    { sum: 7, rest: { d: 5 } },
  ),
  gives(
    "TypeScript's optional parameters and dates",
    ts(
      "type User = { name: string }\nexport const main = async (\n  at: Date,\n  user: User,\n  note?: string,\n  { tag }: { tag?: string } = {},\n) => [at.getFullYear(), user.name, typeof note, typeof tag]",
      STYLE,
    ),
    { at: "2024-03-05T10:00:00Z", user: { name: "a" } },
    [2024, "a", "undefined", "undefined"],
  ),
  gives(
    "Windmill's client, imported only for a type",
    ts('import * as wmill from "windmill-client"\nexport const main = (db: wmill.Resource<"x">) => db.host', STYLE),
    { db: { host: "h" } },
    "h",
  ),
  gives("an unused wmill", py("import os\nimport wmill\ndef main(n):\n    return n + 1", STYLE), { n: 1 }, 2),
  gives("a default export", js("export default (n) => n + 1", STYLE), { n: 1 }, 2),
  gives(
    "in Python, one from the step",
    py("def main(net: float, vat: float):\n    return net * vat", { ...STYLE, input: { vat: "{{input.rate}}" } }),
    { net: 8, rate: 0.5 },
    4,
  ),
  gives(
    "every kind of Python parameter",
    py(
      "from datetime import datetime\nasync def main(a, /, at: datetime, raw: bytes, *args, k, d=4, **kwargs):\n    return [a, at.year, raw.decode(), k, d, kwargs]\nif __name__ == '__main__':\n    raise SystemExit(1)",
      STYLE,
    ),
    { a: 1, at: "2024-03-05T10:00:00Z", raw: "aGk=", k: null, more: 5 },
    [1, 2024, "hi", null, 4, { more: 5 }],
  ),
  {
    name: "the step's input comes first, then the previous output, then the variables",
    flow: chain(
      constant("before", { a: "output", b: "output" }),
      js("const main = (a, b, c, before) => [a, b, c, before.a]", { ...STYLE, input: { a: "step" } }),
    ),
    ctx: { input: { a: "input", b: "input", c: "input" } },
    expect: { output: ["step", "output", "input", "output"] },
  },
  fails("a Python parameter that finds nothing", py("\ndef main(customer_no):\n    return 1", STYLE), {
    message: has("customer_no"),
    line: 2,
  }),
  fails("a field that finds nothing", js("function main({ toString }) {}", STYLE), { message: has('"toString"') }),
  fails("no main", js("function run(a) {}", STYLE), { message: has("has none") }),
  fails(
    "an error keeps its line",
    ts("interface A {}\nexport function main(a: A) {\n  throw new Error('no')\n}", STYLE),
    { line: 3 },
    { a: 1 },
  ),
  fails("a Python main that nothing calls", py("def main(net):\n    return net * 2"), OFFERS, { net: 8 }),
  fails(
    "an exported main that nothing calls",
    ts("export async function main(net: number) { return input.main }"),
    OFFERS,
  ),
  fails(
    "a main that nothing calls, where the value is printed",
    js("const main = (a) => console.log(a)", { style: "print" }, { onError: { action: "stop" } }),
    OFFERS,
  ),
  fails(
    "a parameter that would get the context",
    js("function main(net) { return net * 2 }", { style: "main" }),
    OFFERS,
  ),
  fails(
    "fields that the context lacks",
    js("function main({ timestamp, net }) { return net }", { style: "main" }),
    OFFERS,
  ),
  gives("the context under another name", js("function main(run) { return run.stepId }", { style: "main" }), {}, "s"),
  gives("a main that is called", py("def main(n):\n    return n\nmain(1)"), { a: 1 }, { a: 1 }),
];
