import { describe, expect, test } from "vitest";
import { JS_RUNTIMES, valueOf } from "./testing/value-of";

const ID = 2n ** 60n + 1n;
const clock = (zone) => `$fromMillis(1709649000000, '[H01]:[m01] [Z]', '${zone}')`;

const CASES = [
  ['{"orders": $count($), "from": {"app": "till"}}', [], { orders: 0, from: { app: "till" } }],
  ['{"byName": rows{name: n}, "rows": rows, "n": $count(rows)}', { rows: [] }, { byName: {}, rows: [], n: 0 }],
  ['($none := []; $none{"a": 1}; $none)', null, []],
  ...["+05:30", "+0530", "0530", "UTC+5:30", "Asia/Kolkata"].map((zone) => [clock(zone), null, "20:00 +05:30"]),
  ...["-03:30", "-0330", "America/St_Johns"].map((zone) => [clock(zone), null, "11:00 -03:30"]),
  ...["+02", "+2", "+0200"].map((zone) => [clock(zone), null, "16:30 +02:00"]),
  ...["Z", "UTC", "0000"].map((zone) => [clock(zone), null, "14:30 +00:00"]),
  ["$fromMillis(1720000000000, '[Z]', 'Europe/Berlin')", null, "+02:00"],
  ["$toMillis('2024-03-05 11:00 -03:30', '[Y]-[M]-[D] [H]:[m] [Z]')", null, 1709649000000],
  ["$toMillis('2024-03-05T20:00:00+0530')", null, 1709649000000],
  [
    `[id = ${ID}, id = ${ID - 1n}, id in [${ID}], id > 5, id ? 1 : 0, $type(id)]`,
    { id: ID },
    [true, false, true, true, 1, "number"],
  ],
  [`[id + 1, id % 10, id - id, -id, $number("${ID}"), "#" & id]`, { id: ID }, [ID + 1n, 7, 0, -ID, ID, `#${ID}`]],
  ["[wei / 1000000000000000000, wei = 1.5e18]", { wei: 1500000000000000000n }, [1.5, true]],
  ["$^(>$)", [1, ID, ID - 1n], [ID, ID - 1n, 1]],
  [
    "$map($sort($, function($a, $b) { $a > $b }), function($n) { $replace($string($n), /\\d/, function($m) { $m.match & '!' }) })",
    [2, 1],
    ["1!", "2!"],
  ],
];

describe.each(JS_RUNTIMES)("JSONata on %s", (runtime) => {
  const both = (input) =>
    valueOf(
      runtime,
      `import jsonata, { evaluate } from "jsonata"
      return Promise.all(input.map(async ([text, data]) => [await jsonata(text).evaluate(data), evaluate(text, data)]))`,
      { input },
    );

  test("gives the right value, awaited or at once", async () => {
    const values = await both(CASES);
    expect(CASES.map(([text], at) => [text, ...values[at]])).toEqual(
      CASES.map(([text, , value]) => [text, value, value]),
    );
  });

  test.each(["Mars/Base", "+25:00", "+05:75", ""])("refuses the time zone %j", (zone) =>
    expect(both([[clock(zone), null]])).rejects.toThrow("is not a time zone"),
  );
});
