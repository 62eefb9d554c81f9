import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../setup/shell.mjs";

const SANDBOX = join(root, "public/sandbox");
const PYODIDE = join(root, "node_modules/pyodide");
const GUEST_PACKAGES = ["runnel", "runnel_script", "runnel_pyodide"];
const out = (name) => join(SANDBOX, "python", name);

function guestFiles(packages) {
  const guest = join(root, "lib/script/python");
  const paths = packages.flatMap((name) => readdirSync(join(guest, name)).map((file) => `${name}/${file}`));
  return Object.fromEntries(
    paths.filter((path) => path.endsWith(".py")).map((path) => [path, readFileSync(join(guest, path))]),
  );
}

export const stage = {
  name: "python",
  label: "Building the Python sandbox",
  after: ["python-library"],
  // The image remembers where each module lies in stdlib.zip.
  inputs: ["lib/script/python", "lib/sandbox/pyodide", "public/sandbox/python/stdlib.zip"],
  packages: ["pyodide", "moment-timezone", "tzdata", "esbuild", "fflate"],
  outputs: ["glue.js", "python.wasm", "zoneinfo.zip", "image.bin", "tracer.zip"].map(
    (name) => `public/sandbox/python/${name}`,
  ),
  async run() {
    const { build, transform } = await import("esbuild");
    const { zipSync } = await import("fflate");

    // As a plain script, the sandbox can evaluate it from text and choose the globals that it sees.
    const glue = await transform(readFileSync(join(PYODIDE, "pyodide.asm.mjs"), "utf8"), {
      format: "iife",
      globalName: "glue",
      define: { "import.meta.url": '""' },
      minifyWhitespace: true,
    });
    writeFileSync(out("glue.js"), glue.code);
    copyFileSync(join(PYODIDE, "pyodide.asm.wasm"), out("python.wasm"));

    const outfile = join(root, "dist/python-build.mjs");
    const entryPoints = [join(root, "lib/sandbox/pyodide/build/index.ts")];
    await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
    const { makeImage, makeZoneFiles } = await import(pathToFileURL(outfile).href);
    writeFileSync(out("zoneinfo.zip"), zipSync(makeZoneFiles()));
    const assets = {
      bytes: (path) => readFile(join(SANDBOX, path)),
      text: (path) => readFile(join(SANDBOX, path), "utf8"),
    };
    const { image, compile } = await makeImage(assets, zipSync(guestFiles(GUEST_PACKAGES)));
    writeFileSync(out("image.bin"), image);
    const tracer = Object.entries(guestFiles(["runnel_trace"])).map(([path, source]) => {
      const bytecode = compile(source);
      if (bytecode.length === 0) throw new Error(`${path} does not compile.`);
      return [`${path}c`, bytecode];
    });
    writeFileSync(out("tracer.zip"), zipSync(Object.fromEntries(tracer)));
  },
};
