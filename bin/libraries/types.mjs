// Writes each library's own declarations as one JSON file for the editor, laid out so that no package.json is needed.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

/** `from` is a folder of node_modules, `skip` leaves files out, and `edit` matches them to what the bundle exports. */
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
  jsonwebtoken: {
    from: "@types/jsonwebtoken",
    edit: (text) => JWT_KEYS + text.replace(/^(\/\/\/ <reference|import type) .*$/gm, ""),
  },
};

export function buildTypes() {
  rmSync(OUTPUT, { recursive: true, force: true });
  mkdirSync(OUTPUT, { recursive: true });
  for (const [name, { from, main, skip, edit = (text) => text }] of Object.entries(LIBRARIES)) {
    const folder = join(root, "node_modules", from);
    const files = readdirSync(folder, { recursive: true })
      .map((path) => path.replaceAll("\\", "/"))
      .filter((path) => path.endsWith(".d.ts") && !path.includes("node_modules/") && !skip?.test(path))
      .map((path) => [
        `node_modules/${name}/${path === main ? "index.d.ts" : path}`,
        // A global such as `_` exists only when a page loads the library by a script tag.
        edit(readFileSync(join(folder, path), "utf8"), path).replace(/^export as namespace .*$/m, ""),
      ]);
    writeFileSync(join(OUTPUT, `${name}.json`), JSON.stringify(Object.fromEntries(files)));
  }
}
