import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

const SCRIPTS = "lib/script/python/build";
const OUT = "public/sandbox/python";

// A stage of its own because it is slow, and a change to the sandbox does not affect it.
export const stage = {
  name: "python-library",
  label: "Compiling Python's standard library",
  inputs: [`${SCRIPTS}/compile_library.py`, `${SCRIPTS}/index_library.py`],
  packages: ["pyodide"],
  outputs: [`${OUT}/stdlib.zip`, `${OUT}/stdlib.json`],
  async run() {
    const { loadPyodide } = await import("pyodide");
    const python = await loadPyodide();
    const load = (name) =>
      python.runPython(`${readFileSync(join(root, SCRIPTS, `${name}.py`), "utf8")}\n${name}`, {
        globals: python.toPy({}),
      });
    mkdirSync(join(root, OUT), { recursive: true });
    load("compile_library")("/lib/python314.zip", "/tmp/stdlib.zip");
    writeFileSync(join(root, OUT, "stdlib.zip"), python.FS.readFile("/tmp/stdlib.zip"));
    writeFileSync(join(root, OUT, "stdlib.json"), load("index_library")());
  },
};
