// A private registry on loopback, with the package "greeting" for npm and for pip.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { removeFolder, scratchFolder } from "../../../testing/scratch";
import { startUpstream } from "../../../testing/upstream";

export const TOKEN = "registry-token-0123456789";
const WHEEL = "greeting-1.0.0-py3-none-any.whl";

/** A jail that started with the last three in place of the system's would not work. */
const PROGRAMS = { greeting: "bin.js", setpriv: "bin.js", mkdir: "bin.js", tar: "bin.js" };
const MANIFEST = { name: "greeting", version: "1.0.0", bin: PROGRAMS, scripts: { postinstall: "node build.js" } };
const NPM_FILES = {
  "package.json": JSON.stringify(MANIFEST),
  "index.js": 'module.exports = { greet: (name) => `Hello, ${name}`, built: require("./built.json") };',
  "bin.js": '#!/usr/bin/env node\nconsole.log("from the program");',
  "build.js": `fetch(process.env.npm_config_registry + "-/whoami").then(({ status }) =>
    require("fs").writeFileSync("built.json", JSON.stringify({ env: process.env, whoami: status })));`,
};
const WHEEL_FILES = {
  "greeting.py": 'def greet(name):\n    return f"Hello, {name}"\n',
  "greeting-1.0.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0.0\n",
  "greeting-1.0.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  "greeting-1.0.0.dist-info/RECORD": "",
};

function packTarball(): Buffer {
  const folder = scratchFolder();
  mkdirSync(join(folder, "package"));
  for (const [name, text] of Object.entries(NPM_FILES)) writeFileSync(join(folder, "package", name), text);
  const tarball = execFileSync("tar", ["-cz", "-C", folder, "package"]);
  removeFolder(folder);
  return tarball;
}

export async function startRegistry() {
  const tarball = packTarball();
  const wheel = zipSync(Object.fromEntries(Object.entries(WHEEL_FILES).map(([name, text]) => [name, strToU8(text)])));
  const registry = await startUpstream(({ path, headers }) => {
    const wanted = path.startsWith("/npm/") ? `Bearer ${TOKEN}` : `Basic ${btoa(`operator:${TOKEN}`)}`;
    if (headers.authorization !== wanted) return { status: 401 };
    if (path === "/npm/greeting") {
      const version = { ...MANIFEST, hasInstallScript: true, dist: { tarball: `${url}/npm/download/greeting.tgz` } };
      return { json: { name: "greeting", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } } };
    }
    if (path === "/npm/download/greeting.tgz") return { body: tarball };
    if (path === "/simple/greeting/")
      return {
        headers: { "content-type": "text/html" },
        body: `<!DOCTYPE html><a href="../../files/${WHEEL}">${WHEEL}</a>`,
      };
    return path === `/files/${WHEEL}` ? { body: wheel } : { status: 404 };
  });
  const url: string = registry.url;
  return {
    ...registry,
    /** The server's variables that choose this registry, with npm's settings written to `folder`. */
    environmentIn(folder: string) {
      const file = join(folder, "npmrc");
      writeFileSync(file, `\uFEFFregistry = ${url}/npm\r\n//${registry.host}/npm/:_authToken=\${NPM_TOKEN}\r\n`);
      const index = `http://operator:${TOKEN}@${registry.host}/simple`;
      return { NPM_CONFIG_USERCONFIG: file, NPM_TOKEN: TOKEN, PIP_INDEX_URL: index };
    },
  };
}
