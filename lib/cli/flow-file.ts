import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { loadFlow } from "@/lib/engine/load-flow";
import { InvalidFlowError } from "@/lib/engine/problem";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Flow } from "@/lib/flow/schema";
import { UsageError } from "./exit";
import { causeOf, readJson, readText } from "./read-file";
import { scriptFileOf, scriptPlaces, withPlainLineEnds } from "./scripts";

/** A flow from someone else must not be able to send any file of this machine to a server. */
async function readScript(folder: string, name: string, limits: SizeLimits): Promise<string> {
  const file = isAbsolute(name) ? name : join(folder, name);
  const real = await realpath(file).catch((error: unknown) => {
    throw new UsageError(`${file} cannot be read: ${causeOf(error)}.`);
  });
  const path = relative(await realpath(folder), real);
  if (path.split(sep)[0] === ".." || isAbsolute(path))
    throw new UsageError(`${name} is outside the flow file's folder, and a script must be inside it.`);
  // The limit on code is checked once it is UTF-8. A file in UTF-16 is twice as long.
  return withPlainLineEnds(await readText(file, 2 * limits.codeBytes));
}

/**
 * Reads a flow file, with the scripts that it keeps in files of their own. `check` may refuse it with an
 * `InvalidFlowError`. Throws a `UsageError` that names the file and the cause.
 */
export async function readFlowFile(file: string, limits: SizeLimits, check?: (flow: Flow) => void): Promise<Flow> {
  const written = await readJson(file, limits);
  for (const place of scriptPlaces(written)) {
    const name = scriptFileOf(place);
    if (name === undefined) continue;
    place.config.code = await readScript(dirname(file), name, limits).catch((error: Error) => {
      throw new UsageError(`${file}: Step "${place.key}": ${error.message}`);
    });
  }
  try {
    const flow = loadFlow(written, limits);
    check?.(flow);
    return flow;
  } catch (error) {
    throw error instanceof InvalidFlowError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}

export async function jsonFilesIn(folder: string): Promise<string[]> {
  const names = (await readdir(folder)).filter((name) => /^[^.].*\.json$/i.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** A command's arguments, with each folder replaced by the JSON files directly in it. */
export async function findFlowFiles(paths: string[]): Promise<string[]> {
  const found = await Promise.all(
    paths.map(async (path) => {
      // A path that is missing is reported when it is read.
      if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
      const files = await jsonFilesIn(path);
      if (files.length === 0) throw new UsageError(`The folder ${path} holds no flow files.`);
      return files;
    }),
  );
  return [...new Set(found.flat())];
}
