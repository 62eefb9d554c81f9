import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, includeIgnoreFile } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const PURE = [
  "lib/flow",
  "lib/formats",
  "lib/actions",
  "lib/host",
  "lib/recording",
  "lib/engine",
  "lib/steps",
  "lib/openapi",
  "lib/apps",
  "lib/script",
];
const TESTS = ["**/*.test.*", "**/testing/**", "e2e/**"];

/** Each rule forbids the imports that match `regex` in the folders `within`, except in the folders `except`. */
const IMPORT_RULES = [
  {
    regex: "^(reactflow|@xyflow)(/|$)",
    except: ["components/canvas"],
    message: "React Flow belongs to components/canvas.",
  },
  {
    regex: "^(monaco-editor|@monaco-editor)(/|$)",
    except: ["components/code-editor"],
    message: "Use a component of components/code-editor.",
  },
  {
    regex: "^@prisma/|^@photostructure/|/db/generated/",
    except: ["lib/server/db"],
    message: "Use a store of lib/server/db.",
  },
  {
    regex: "^(quickjs-emscripten|@jitl/)",
    except: ["lib/sandbox/quickjs"],
    message: "QuickJS belongs to lib/sandbox/quickjs.",
  },
  { regex: "^pyodide(/|$)", except: ["lib/sandbox/pyodide"], message: "Pyodide belongs to lib/sandbox/pyodide." },
  {
    regex: "^@/(components|app)/|^(react|react-dom)(/|$)",
    within: ["lib"],
    message: "lib does not depend on the interface.",
  },
  {
    regex: "^(node:|next(/|$)|@/lib/(server|preview|editor|sandbox|sdk|cli)/)",
    within: PURE,
    message: "This code runs in the browser and on the server: ask the Host.",
  },
  {
    regex: "^@/lib/server/",
    within: ["lib/preview", "lib/editor", "lib/sdk", "lib/sandbox", "components"],
    message: "Reach the server through lib/sdk.",
  },
  {
    regex: "^@/lib/preview/",
    within: ["lib/server"],
    message: "The server and the preview share only the engine and the sandboxes.",
  },
];

// A later block replaces an earlier one's options, so each folder gets its whole list, outer folders first.
const isInside = (folder, parents) => parents.some((parent) => `${folder}/`.startsWith(`${parent}/`));
const folders = new Set(["app", ...IMPORT_RULES.flatMap(({ within = [], except = [] }) => [...within, ...except])]);
const importBlocks = [...folders].sort().map((folder) => {
  const patterns = IMPORT_RULES.filter(
    ({ within, except = [] }) => (!within || isInside(folder, within)) && !isInside(folder, except),
  );
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: {
      "no-restricted-imports": ["error", { patterns: patterns.map(({ regex, message }) => ({ regex, message })) }],
    },
  };
});

export default defineConfig(
  includeIgnoreFile(`${import.meta.dirname}/.gitignore`),
  // A flow's scripts, which see names that no linter knows.
  { ignores: ["e2e/compatibility/format-1"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  { files: ["app/**/*.{ts,tsx}", "components/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: PURE.map((folder) => `${folder}/**/*.ts`),
    ignores: TESTS,
    rules: { "no-restricted-globals": ["error", "window", "document", "process", "Buffer"] },
  },
  importBlocks.map((block) => ({ ...block, files: block.files.map((pattern) => `${pattern}/*.{ts,tsx}`) })),
);
