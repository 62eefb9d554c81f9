// Writes each library's own declarations as one JSON file for the editor, laid out so that no package.json is needed.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { root } from "../setup/shell.mjs";

const OUTPUT = join(root, "public/sandbox/types");

const JSONATA_EVALUATE = `
declare namespace jsonata {
  /** Evaluates an expression and returns its value directly, not a promise. */
  function evaluate(expression: string, data: any, bindings?: Record<string, any>): any;
}
`;

/** What jsonwebtoken's declarations take from Node.js and from `ms`, as the sandbox has it. */
const JWT_KEYS = `type Buffer = Uint8Array;
type KeyObject = never;
type StringValue = string;
type KeyInput = string | Buffer | { key: string | Buffer } | { key: object; format: "jwk" };
declare function createPublicKey(key: KeyInput): void;
declare function createPrivateKey(key: KeyInput): void;
export {};
`;

/** The packages' code has a default export for each function and locale, which their declarations leave out. */
function addDateFnsDefault(text, path) {
  const name = path.replace(/^(fp|locale)\/|\.d\.ts$/g, "").replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  return new RegExp(`export declare (function|const) ${name}\\b`).test(text)
    ? `${text}export default ${name};\n`
    : text;
}

/** The packages that cheerio's declarations import, in the versions that it uses. */
const CHEERIO_NEEDS = Object.fromEntries(
  "cheerio-select dom-serializer domelementtype domhandler htmlparser2 parse5 parse5-htmlparser2-tree-adapter"
    .split(" ")
    .map((name) => [name, { from: dirname(createRequire(join(root, "node_modules/cheerio/")).resolve(name)) }]),
);

/** `from` is a folder of node_modules, `beside` adds other packages, `skip` leaves files out, and `edit` matches them to what the bundle exports. */
const LIBRARIES = {
  lodash: { from: "@types/lodash" },
  "date-fns": { from: "date-fns", skip: /^(_lib|parse\/_lib|locale\/.*_lib)\/|cdn/, edit: addDateFnsDefault },
  luxon: { from: "@types/luxon" },
  uuid: { from: "uuid/dist" },
  zod: { from: "zod", skip: /^src\// },
  validator: { from: "@types/validator" },
  jsonpath: { from: "@types/jsonpath" },
  jsonata: { from: "jsonata", main: "jsonata.d.ts", edit: (text) => text + JSONATA_EVALUATE },
  slugify: { from: "slugify", main: "slugify.d.ts" },
  axios: { from: "axios" },
  papaparse: {
    from: "@types/papaparse",
    edit: (text) =>
      text.replace(/^(\/\/\/ <reference|import) .*$/gm, "").replace(/\bDuplex\b|NodeJS\.ReadableStream/g, "never"),
  },
  cheerio: { from: "cheerio/dist/browser", beside: CHEERIO_NEEDS },
  "fast-xml-parser": { from: "fast-xml-parser/src", main: "fxp.d.ts" },
  yaml: { from: "yaml/dist" },
  marked: { from: "marked/lib", main: "marked.d.ts" },
  jsonwebtoken: {
    from: "@types/jsonwebtoken",
    edit: (text) => JWT_KEYS + text.replace(/^(\/\/\/ <reference|import type) .*$/gm, ""),
  },
};

function filesOf([name, { from, main, skip, beside = {}, edit = (text) => text }]) {
  const folder = resolve(root, "node_modules", from);
  const own = readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".d.ts") && !path.includes("node_modules/") && !skip?.test(path))
    .map((path) => [
      `node_modules/${name}/${path === main ? "index.d.ts" : path}`,
      // A global such as `_` exists only when a page loads the library by a script tag.
      edit(readFileSync(join(folder, path), "utf8"), path).replace(/^export as namespace .*$/m, ""),
    ]);
  return [...own, ...Object.entries(beside).flatMap(filesOf)];
}

export function buildTypes() {
  rmSync(OUTPUT, { recursive: true, force: true });
  mkdirSync(OUTPUT, { recursive: true });
  for (const library of Object.entries(LIBRARIES))
    writeFileSync(join(OUTPUT, `${library[0]}.json`), JSON.stringify(Object.fromEntries(filesOf(library))));
}
