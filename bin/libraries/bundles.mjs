// Makes a bundle of each file in lib/script/libraries/{bundles,parts}, in the format that library-catalog.ts describes.
import { readdirSync, rmSync } from "node:fs";
import { join, parse } from "node:path";
import { root } from "../setup/shell.mjs";
import { charsetsWithoutModels } from "./charsets.mjs";
import { correctedJsonata } from "./jsonata.mjs";
import { correctedSheetJs } from "./sheetjs.mjs";

const SOURCE = join(root, "lib/script/libraries");
const OUTPUT = join(root, "public/sandbox/libraries");

const polyfill = {
  // Builds meant for browsers lean on the very globals that these supply.
  platform: "neutral",
  mainFields: ["module", "main"],
  inject: [join(SOURCE, "bare-globals.ts")],
  define: { URL: "undefined", URLSearchParams: "undefined" },
};
const nodeShim = (name) => [name, join(SOURCE, `node/${name}.ts`)];
// Given a `window`, JSONata uses its `atob` and `btoa` in place of Node.js's Buffer.
const jsonata = { define: { window: "globalThis" } };

// A library that finds the guest's Buffer would load it, and is slower with it than without.
const withoutNode = { define: { Buffer: "undefined", "globalThis.Buffer": "undefined" } };

/** Settings that only some bundles need. */
const SETTINGS = {
  url: polyfill,
  clone: polyfill,
  encoding: polyfill,
  text: polyfill,
  events: polyfill,
  "json-source": polyfill,
  yaml: withoutNode,
  cheerio: withoutNode,
  formats: withoutNode,
  "formats-workbook": withoutNode,
  "formats-markup": withoutNode,
  "formats-pdf": {
    define: { ...withoutNode.define, "import.meta.url": '""' },
    inject: [join(SOURCE, "pdf-globals.ts")],
    external: ["#pdfjs-decoders"],
  },
  jsonata,
  "jsonata-async": jsonata,
  jsonwebtoken: {
    alias: { ...Object.fromEntries(["crypto", "util", "semver"].map(nodeShim)), stream: "events" },
    inject: [join(SOURCE, "node/globals.ts")],
  },
};

/** Leaves these imports to the guest's `require`. */
const otherBundles = {
  name: "other-bundles",
  setup(build) {
    build.onResolve({ filter: /^guest:host$/ }, () => ({ path: "host", external: true }));
    build.onResolve({ filter: /^\.\/multi-byte\.encodings\.json$/ }, () => ({
      path: "encoding-tables",
      external: true,
    }));
  },
};

export async function buildBundles() {
  const { build } = await import("esbuild");
  const entries = ["bundles", "parts"].flatMap((folder) =>
    readdirSync(join(SOURCE, folder)).map((file) => [parse(file).name, { entryPoints: [join(SOURCE, folder, file)] }]),
  );
  // Most of TextDecoder's size, and needed only for Chinese, Japanese and Korean legacy encodings.
  const tables = 'module.exports = require("./node_modules/@exodus/bytes/fallback/multi-byte.encodings.json")';
  entries.push(["encoding-tables", { stdin: { contents: tables, resolveDir: root } }]);

  rmSync(OUTPUT, { recursive: true, force: true });
  const buildOne = ([name, entry]) =>
    build({
      absWorkingDir: root,
      ...entry,
      outfile: join(OUTPUT, `${name}.js`),
      bundle: true,
      format: "cjs",
      platform: "browser",
      target: "es2022",
      minify: true,
      // Scripts see the names of classes, in `error.constructor.name` and in logs.
      keepNames: true,
      legalComments: "eof",
      banner: { js: "(function (module, exports, require) {" },
      footer: { js: "})" },
      plugins: [otherBundles, correctedJsonata, correctedSheetJs, charsetsWithoutModels],
      logLevel: "error",
      ...SETTINGS[name],
    });
  await Promise.all(entries.map(buildOne));
}
