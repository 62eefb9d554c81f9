// Holds the folders of lib and components to their layers. `npm run check` runs it.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** In these folders, each part imports only from those before it. */
const LAYERS = { "lib/server": ["base", "db", "project", "outside", "runtimes", "runs", "entry"] };

const isSource = (path) => /\.tsx?$/.test(path) && !/\.test\.|\/(testing|generated)\//.test(path);

/** The text of each source file, by its path from `root`. */
export const readSources = (root) =>
  new Map(
    ["lib", "components"]
      .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((path) => `${top}/${path}`))
      .map((path) => path.replaceAll("\\", "/"))
      .filter(isSource)
      .map((path) => [path, readFileSync(join(root, path), "utf8")]),
  );

/** Each import, of types too, with the folder where the two paths part and the name that each goes on by. */
async function importsOf(sources) {
  const { default: ts } = await import("typescript");
  return [...sources].flatMap(([file, text]) =>
    ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => {
      const base = fileName.startsWith("@/") ? fileName.slice(2) : posix.join(posix.dirname(file), fileName);
      const target = [".ts", ".tsx", "/index.ts"].map((end) => base + end).find((path) => sources.has(path));
      if (!target || target === file || !/^(@\/|\.)/.test(fileName)) return [];
      const [from, to] = [file.split("/"), target.split("/")];
      const depth = from.findIndex((name, at) => name !== to[at]);
      const [parent, fromPart, toPart] = [from.slice(0, depth).join("/"), from[depth], to[depth]];
      return { file, target, parent, from: fromPart, to: toPart };
    }),
  );
}

const isFolder = (name) => !/\.tsx?$/.test(name);

/** The shortest chain of `imports` that leads from one part to another. */
function chainOf(imports, from, to) {
  const chains = new Map([[from, []]]);
  for (const [part, chain] of chains)
    for (const next of imports) if (next.from === part && !chains.has(next.to)) chains.set(next.to, [...chain, next]);
  return chains.get(to);
}

const inWords = ({ file, target }) => `${file} imports ${target}`;

/** A sentence for each import that goes against the layers, and for each set of folders that form a cycle. */
export async function layerProblems(sources, layers = LAYERS) {
  const imports = await importsOf(sources);
  const problems = new Map();
  for (const [parent, order] of Object.entries(layers)) {
    // A loose file builds the parts, so it comes after them all.
    const rank = (name) => (order.includes(name) ? order.indexOf(name) : order.length);
    for (const one of imports.filter((other) => other.parent === parent))
      if (rank(one.to) > rank(one.from)) problems.set(one, `${inWords(one)}, which is in a later layer.`);
  }
  const betweenFolders = imports.filter(({ from, to }) => isFolder(from) && isFolder(to));
  for (const parent of new Set(betweenFolders.map((one) => one.parent))) {
    const here = betweenFolders.filter((one) => one.parent === parent);
    for (const one of new Map(here.map((other) => [`${other.from} ${other.to}`, other])).values()) {
      const cycle = chainOf(here, one.to, one.from)?.concat(one);
      if (!cycle) continue;
      const folders = cycle.map(({ from }) => posix.join(parent, from)).sort();
      problems.set(folders.join(), `${folders.join(", ")} form a cycle: ${cycle.map(inWords).join("; ")}.`);
    }
  }
  return [...problems.values()];
}
