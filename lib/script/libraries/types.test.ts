import { existsSync, readdirSync, readFileSync } from "node:fs";
import ts from "typescript";
import { expect, it } from "vitest";
import { declareNode } from "@/lib/editor/completion/node-types";
import { declareHelpers } from "@/lib/script/guest/helpers/declarations";
import { bundlePath, LIBRARY_BUNDLES, LIBRARY_NAMES, PARTS, TRACER_BUNDLE, typesPath } from "../library-catalog";

// `is` fails for a value of another type, and for `any`.
const SCRIPT = `
import _ from "lodash"; import groupBy from "lodash/groupBy"
import { format } from "date-fns"; import addDays from "date-fns/addDays"; import { de } from "date-fns/locale"; import enGB from "date-fns/locale/en-GB"
import luxon, { DateTime } from "luxon"
import uuid, { v4 } from "uuid"
import { z, safeParse } from "zod"
import { isIBAN } from "validator"; import isEmail from "validator/lib/isEmail"
import jp, { query } from "jsonpath"
import jsonata, { evaluate } from "jsonata"
import slugify from "slugify"
import axios from "axios"
import jwt from "jsonwebtoken"
import Papa from "papaparse"; import { load } from "cheerio"; import { XMLValidator } from "fast-xml-parser"
import YAML from "yaml"; import { marked } from "marked"
import crypto, { createHash } from "node:crypto"; import qs from "querystring"; import { parse } from "node:url"

type Exactly<Wanted, Value> = 0 extends 1 & Value ? never : Value extends Wanted ? unknown : never
const is = <Wanted,>() => <Value,>(value: Value & Exactly<Wanted, Value>) => value

is<number>()(_.sum(groupBy([1], String)["1"]))
is<string>()(format(addDays(0, 1), "P", { locale: de }) )
is<string>()(enGB.code)
is<number>()(DateTime.now().plus(luxon.Duration.fromISO("P1D")).year)
is<string>()(v4()); is<string>()(uuid.v7())
is<number>()(safeParse(z.object({ n: z.number() }), {}).data!.n)
is<boolean>()(isIBAN("") && isEmail(""))
is<number>()(jp.query({}, "$").length); is<number>()(query({}, "$").length)
is<Promise<unknown>>()(jsonata("a").evaluate(evaluate("a", {})))
is<string>()(slugify("a"))
is<number>()((await axios.get("/")).status)
is<string>()(jwt.sign({}, "k", { expiresIn: "2m" })); jwt.verify("", { key: {}, format: "jwk" })
is<string>()(Papa.unparse(Papa.parse<string[]>("a").data))
is<string>()(load("")("a").text()); is<string>()(load("")("a")[0].attribs.href)
is<boolean>()(XMLValidator.validate("") === true); is<string>()(YAML.stringify(1)); is<string>()(marked("", { async: false }))
is<string>()(createHash("md5").update(crypto.randomBytes(1)).digest("hex")); is<string>()(Buffer.from("a").toString("hex"))
is<string>()(qs.stringify({})); is<string | null>()(parse("").host)
is<string[]>()(helpers.extractEmails(formatDate(0)))
// @ts-expect-error The check above can fail.
is<string>()(evaluate("a", {}))
`;

it("builds a bundle for each name in the catalog, and no other", () => {
  const expected = [...LIBRARY_BUNDLES, ...Object.keys(PARTS), TRACER_BUNDLE].map(bundlePath);
  expect(
    readdirSync("public/sandbox/libraries")
      .map((file) => `libraries/${file}`)
      .sort(),
  ).toEqual(expected.sort());
});

it("gives every library and helper real types, with nothing else installed", () => {
  const files = new Map([
    ["/script.ts", SCRIPT],
    ["/helpers.d.ts", declareHelpers({ globals: true }) + declareNode({ names: [] })],
  ]);
  for (const name of LIBRARY_NAMES) {
    const types = JSON.parse(readFileSync(`public/sandbox/${typesPath(name)}`, "utf8"));
    for (const [path, text] of Object.entries(types)) files.set(`/${path}`, text);
  }
  const options = {
    strict: true,
    types: [],
    lib: ["lib.es2023.d.ts"],
    module: ts.ModuleKind.ESNext,
    target: ts.ScriptTarget.ES2022,
  };
  const host = ts.createCompilerHost(options);
  const isBuiltIn = (path) => path.startsWith(host.getDefaultLibLocation()) && existsSync(path);
  host.readFile = (path) => (isBuiltIn(path) ? readFileSync(path, "utf8") : files.get(path));
  host.fileExists = (path) => files.has(path);
  host.directoryExists = host.realpath = undefined;

  const program = ts.createProgram(["/script.ts", "/helpers.d.ts"], options, host);
  const problems = ts.getPreEmitDiagnostics(program, program.getSourceFile("/script.ts"));
  expect(ts.formatDiagnostics(problems, host)).toBe("");
});
