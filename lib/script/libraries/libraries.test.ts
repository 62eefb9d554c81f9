import { describe, expect, it } from "vitest";
import { JS_RUNTIMES, valueOf } from "./testing/value-of";

const CASES = [
  [
    "lodash",
    `import _, { sumBy } from "lodash"; import groupBy from "lodash/groupBy.js"
     return [sumBy([{ n: 1 }, { n: 2 }], "n"), _([1, 2]).map((n) => n * 2).value(), groupBy([1.1], Math.floor), _.template("<%= a %>")({ a: 1 }),
       await new Promise((resolve) => _.debounce(resolve, 1)("later"))]`,
    [3, [2, 4], { 1: [1.1] }, "1", "later"],
  ],
  [
    "lodash/fp",
    `import fp from "lodash/fp"; import map from "lodash/fp/map"; return fp.flow(map("n"), fp.sum)([{ n: 1 }, { n: 2 }])`,
    3,
  ],
  [
    "date-fns",
    `import dateFns, { format, parseISO, intlFormat } from "date-fns"; import addDays from "date-fns/addDays"
     import { de } from "date-fns/locale"; import enGB from "date-fns/locale/en-GB"; import { addYears } from "date-fns/fp"
     import { secondsInHour } from "date-fns/constants"
     const day = addDays(parseISO("2024-02-29"), 1)
     return [day, format(day, "LLLL", { locale: de }), dateFns.format(addYears(1)(day), "P", { locale: enGB }), intlFormat(day), secondsInHour]`,
    ["2024-03-01T00:00:00.000Z", "März", "01/03/2025", "3/1/2024", 3600],
  ],
  [
    "luxon",
    `import luxon, { DateTime } from "luxon"
     const before = DateTime.fromISO("2024-03-30T12:00", { zone: "Europe/Berlin" })
     return [before.plus({ days: 1 }), before.setLocale("de").toFormat("cccc, d. LLLL"), before.toRelative({ base: before.plus({ days: 2 }) }),
       DateTime.fromFormat("5 mars 2024", "d LLLL yyyy", { locale: "fr" }).toISO(), DateTime.now().zoneName, before.setLocale("en-US").localWeekday,
       before.setZone("Nowhere/Else").invalidReason, luxon.Duration.fromObject({ hours: 2 }).toHuman()]`,
    [
      "2024-03-31T12:00:00.000+02:00",
      "Samstag, 30. März",
      "2 days ago",
      "2024-03-05T00:00:00.000+00:00",
      "UTC",
      7,
      "unsupported zone",
      "2 hours",
    ],
  ],
  [
    "uuid",
    `import uuid, { v1, v4, v5, v7, version } from "uuid"; return [[v1(), v4(), v7()].map(version), v5("www.example.com", uuid.v5.DNS)]`,
    [[1, 4, 7], "2ed6657d-e927-568b-95e1-2665a8aea6a2"],
  ],
  [
    "zod",
    `import zod, { z, safeParse } from "zod"
     const schema = z.object({ site: z.url(), n: zod.coerce.number().default(1) })
     return [safeParse(schema, { site: "https://a.test" }).data, schema.safeParse({ site: "x" }).error.issues[0].message, z.toJSONSchema(z.string()).type]`,
    [{ site: "https://a.test", n: 1 }, "Invalid URL", "string"],
  ],
  [
    "zod's other editions",
    `import { z } from "zod/v3"; import * as mini from "zod/mini"; return [z.string().parse("a"), mini.parse(mini.number(), 1)]`,
    ["a", 1],
  ],
  [
    "validator",
    `import validator, { isIBAN } from "validator"; import isEmail from "validator/lib/isEmail"; import { locales } from "validator/lib/isPostalCode"
     return [isIBAN("NO9386011117947"), isEmail("a@b.test"), validator.escape("<"), locales.includes("NO")]`,
    [true, true, "&lt;", true],
  ],
  [
    "jsonpath",
    `import jp, { query, value } from "jsonpath"; const data = { xs: [{ n: 1 }, { n: 2, tag: "a" }] }
     return [query(data, "$.xs[?(@.n > 1 && @.tag == 'a')].n"), value(data, "$.xs[(@.length-1)].n"), jp.paths(data, "$..tag")]`,
    [[2], 2, [["$", "xs", 1, "tag"]]],
  ],
  [
    "jsonata",
    `import jsonata, { evaluate } from "jsonata"
     return [evaluate("$sum(n) + $x", [{ n: 1 }, { n: 2 }], { x: 1 }) + 1, evaluate("$base64encode('hi')"), await jsonata("$base64decode(a)").evaluate({ a: "aGk=" })]`,
    [5, "aGk=", "hi"],
  ],
  [
    "slugify",
    `import slugify from "slugify"; slugify.extend({ "☢": "hot" }); return slugify("☢ Ärger", { lower: true, locale: "de" })`,
    "hot-aerger",
  ],
  [
    "papaparse, cheerio, fast-xml-parser, yaml and marked",
    `import Papa, { unparse } from "papaparse"; import * as cheerio from "cheerio"; import { XMLParser, XMLBuilder } from "fast-xml-parser"
     import YAML, { stringify } from "yaml"; import { marked } from "marked"
     return [Papa.parse("a;b\\n1;2", { header: true }).data, unparse([["a,b"]]), cheerio.load("<p>&eacute;<b>x</b>")("p").text(),
       new XMLParser().parse("<a><b>1</b></a>"), new XMLBuilder().build({ a: "<" }), YAML.parse("a: [1, no]"), stringify({ a: 1 }), marked("*a*")]`,
    [
      [{ a: "1", b: "2" }],
      '"a,b"',
      "éx",
      { a: { b: 1 } },
      "<a>&lt;</a>",
      { a: [1, "no"] },
      "a: 1\n",
      "<p><em>a</em></p>\n",
    ],
  ],
  [
    "axios with the network off",
    `import axios, { isAxiosError } from "axios"
     const requests = [axios.get("/a"), axios.post("https://shop.test", { a: 1 }), axios.create({ timeout: 5000 })({ url: "https://shop.test" })]
     return Promise.all(requests.map((request) => request.catch((error) => isAxiosError(error) && error.message)))`,
    Array(3).fill("HTTP requests not allowed in isolated VM"),
  ],
];

describe.each(JS_RUNTIMES)("libraries on %s", (runtime) => {
  it.each(CASES)("%s", async (_, code, expected) => {
    expect(await valueOf(runtime, code)).toEqual(expected);
  });

  it.each(["left-pad", "node:fs", "lodash/nothing", "lodash/constructor", "date-fns/locale/xx", "runnel:jsonata"])(
    "refuses %s",
    async (specifier) => {
      await expect(valueOf(runtime, `import it from "${specifier}"; return it`)).rejects.toThrow(
        `Library "${specifier}" is not allowed`,
      );
    },
  );

  it("gives Runnel's own scripts JSONata 2", async () => {
    const code = `import jsonata from "runnel:jsonata"; return jsonata("a ?? 2").evaluate({})`;
    expect(await valueOf(runtime, code, { features: { internal: true } })).toBe(2);
  });

  it("shares no random state, time or change between runs", async () => {
    const code = `import _ from "lodash"; import { v4, v7 } from "uuid"
      const marked = _.marked; _.marked = true
      return { draws: [_.random(2 ** 50), v4(), v7()], now: _.now(), id: _.uniqueId(), marked }`;
    const first = await valueOf(runtime, code);
    const betweenMs = Date.now();
    const { draws, now, ...rest } = await valueOf(runtime, code);
    expect(new Set([...first.draws, ...draws]).size).toBe(6);
    expect(now).toBeGreaterThanOrEqual(betweenMs);
    expect(rest).toEqual({ id: "1" });
  });
});
