// What a script may import, and the file of public/sandbox that serves it.

/** The packages that scripts may import. */
export const LIBRARY_NAMES = [
  "lodash",
  "date-fns",
  "luxon",
  "uuid",
  "zod",
  "validator",
  "jsonpath",
  "jsonata",
  "slugify",
  "axios",
  "jsonwebtoken",
  "papaparse",
  "cheerio",
  "fast-xml-parser",
  "yaml",
  "marked",
] as const;
export type LibraryName = (typeof LIBRARY_NAMES)[number];

/** The modules of Node.js that scripts may import, with or without `node:`. */
export const NODE_MODULES = ["buffer", "crypto", "querystring", "url"];

/** All that a script may import, apart from `runnel`. */
export const IMPORT_NAMES = [...LIBRARY_NAMES, ...NODE_MODULES.map((name) => `node:${name}`)];

/**
 * A bundle is a file whose text is one expression: `(function (module, exports, require) { … })`.
 * `require` takes the name of another bundle.
 */
export const bundlePath = (bundle: string): string => `libraries/${bundle}.js`;

/** What a library's bundle exports. `open` gives a module's exports, `default` too, or nothing if there is no such module. */
export interface LibraryBundle {
  open(specifier: string): Record<string, unknown> | undefined;
}

/** The first row that matches serves a specifier. Large, rarely used subpaths have bundles of their own. */
const ROUTES: { pattern: RegExp; bundle: string; internal?: boolean }[] = [
  { pattern: /^lodash\/fp(\/\w+)?(\.js)?$/, bundle: "lodash-fp" },
  { pattern: /^lodash(\/\w+(\.js)?)?$/, bundle: "lodash" },
  { pattern: /^date-fns\/locale(\/[\w-]+)?$/, bundle: "date-fns-locale" },
  { pattern: /^date-fns\/fp(\/\w+)?$/, bundle: "date-fns-fp" },
  { pattern: /^date-fns(\/\w+)?$/, bundle: "date-fns" },
  { pattern: /^luxon$/, bundle: "luxon" },
  { pattern: /^uuid$/, bundle: "uuid" },
  { pattern: /^zod\/v3$/, bundle: "zod-v3" },
  { pattern: /^zod\/(mini|v4-mini|v4\/mini)$/, bundle: "zod-mini" },
  { pattern: /^zod(\/(locales|v4|v4\/core|v4\/locales))?$/, bundle: "zod" },
  { pattern: /^validator(\/(es\/)?lib\/\w+(\.js)?)?$/, bundle: "validator" },
  { pattern: /^jsonpath$/, bundle: "jsonpath" },
  { pattern: /^jsonata$/, bundle: "jsonata" },
  { pattern: /^slugify$/, bundle: "slugify" },
  { pattern: /^axios$/, bundle: "axios" },
  { pattern: /^jsonwebtoken$/, bundle: "jsonwebtoken" },
  ...["papaparse", "cheerio", "fast-xml-parser", "yaml", "marked"].map((bundle) => ({
    pattern: new RegExp(`^${bundle}$`),
    bundle,
  })),
  ...NODE_MODULES.map((name) => ({ pattern: new RegExp(`^(node:)?${name}$`), bundle: `node-${name}` })),
  { pattern: /^runnel$/, bundle: "runnel" },
  { pattern: /^runnel\/n8n$/, bundle: "n8n" },
  ...["formats", "formats-workbook", "formats-markup", "formats-pdf"].map((bundle) => ({
    pattern: new RegExp(`^runnel:${bundle}$`),
    bundle,
    internal: true,
  })),
  { pattern: /^runnel:json-schema$/, bundle: "json-schema", internal: true },
  { pattern: /^runnel:jsonata$/, bundle: "jsonata-async", internal: true },
];

export const LIBRARY_BUNDLES = ROUTES.map((route) => route.bundle);

/** The bundle that serves an import, or nothing if it is not allowed. Only the bundle knows whether a subpath exists. */
export const findLibrary = (specifier: string, { internal = false }: { internal?: boolean } = {}): string | undefined =>
  ROUTES.find((route) => route.pattern.test(specifier) && (internal || !route.internal))?.bundle;

export const describeRefusedLibrary = (specifier: string): string =>
  `Library "${specifier}" is not allowed. Import one of ${IMPORT_NAMES.join(", ")}, runnel.`;

/** Runs beside an instrumented script. No script can import it, and only the preview loads it. */
export const TRACER_BUNDLE = "tracer";

/** The bundles behind the larger globals, with the globals that each exports. */
export const GLOBAL_PARTS = {
  url: ["URL", "URLSearchParams"],
  encoding: ["TextEncoder", "TextDecoder"],
  clone: ["structuredClone", "DOMException"],
  events: ["Event", "EventTarget", "AbortController", "AbortSignal"],
  blobs: ["Blob", "File", "FormData"],
};

/** Names that data may well have too. A flow's variable wins over these globals, and over no other. */
export const YIELDING_GLOBALS = [...GLOBAL_PARTS.blobs, "Buffer"];

/** Defined only for a step whose features include `fetch`. */
export const NETWORK_GLOBALS = ["fetch", "WebSocket", "Headers", "Request", "Response"];

/**
 * The bundles that any script may come to need, each with the words (names or properties) by which a script reaches
 * it. Loading one ahead for a script that has such a word is only a saving: it is loaded on first use otherwise.
 */
export const PARTS: Record<string, readonly string[]> = {
  ...GLOBAL_PARTS,
  network: NETWORK_GLOBALS,
  buffer: ["Buffer"],
  "encoding-tables": [],
  "json-source": [],
  text: [],
  "helper-text": ["slugify", "extractEmails"],
  "helper-markdown": ["html2markdown"],
  "helper-date": ["formatDate"],
};

/** The other bundles that a bundle loads, at once or in ordinary use. */
const NEEDS: Record<string, readonly string[]> = {
  axios: ["url", "encoding", "events", "network", "blobs"],
  "node-buffer": ["buffer", "blobs"],
  "node-crypto": ["buffer"],
  "node-url": ["buffer", "url"],
  "node-querystring": ["buffer"],
  jsonata: ["jsonata-async"],
  zod: ["url"],
  "json-schema": ["url"],
};

/** These bundles and all that they need, each after its needs. */
export const withNeeds = (bundles: readonly string[]): string[] => [
  ...new Set(bundles.flatMap((bundle) => [...withNeeds(NEEDS[bundle] ?? []), bundle])),
];

/** A library's declarations for the editor: JSON that maps paths such as `node_modules/zod/index.d.ts` to their text. */
export const typesPath = (library: LibraryName): string => `types/${library}.json`;
