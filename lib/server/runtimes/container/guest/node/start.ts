// Starts main.ts from V8's code cache, as compiling it would take about as long as starting Node.js.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

// The heap has its size by now. While a flag differs, V8 refuses every code cache, Node.js's own too.
setFlagsFromString("--max-old-space-size=0");

const filename = `${__dirname}/main.cjs`;
// The build writes it, so another version of Node.js, as in a remote sandbox, goes without.
const cache = `${__dirname}/main-${process.version}-${process.arch}.cache`;

const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
// At the end of a run, the cache also has the functions that V8 compiles only when they are called.
if (process.argv[2] === "--write-cache") process.on("exit", () => writeFileSync(cache, script.createCachedData()));
script.runInThisContext()(require, filename, __dirname);
