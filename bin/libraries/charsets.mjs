// Leaves jschardet's statistical models out of its bundle. On a table's few words they guess wrongly, and read "Café" as
// Greek. What remains goes by marks, declarations and validity, and takes other text for Windows-1252.
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

const LEFT_OUT = {
  "statistical.js": "export const scoreCandidates = () => [];",
  "language.js": "export const fillLanguages = (_, results) => results;",
};

export const charsetsWithoutModels = {
  name: "charsets-without-models",
  setup(build) {
    build.onResolve({ filter: /^jschardet$/ }, () => ({ path: join(root, "node_modules/jschardet/build/index.js") }));
    build.onLoad({ filter: /jschardet[\\/]build[\\/]/ }, ({ path }) => {
      const contents = path.endsWith(".bin.js")
        ? "export const readBytes = undefined;"
        : LEFT_OUT[path.split(/[\\/]/).at(-1)];
      return contents ? { contents } : undefined;
    });
  },
};
