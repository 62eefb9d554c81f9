import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { flowText } from "@/lib/engine/flow-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import type { Flow } from "@/lib/flow/schema";
import type { Language } from "@/lib/script/job";
import { withoutExtension } from "./flow-lock";
import { readJson } from "./read-file";
import { scriptFileOf, scriptPlaces } from "./scripts";
import { writeText } from "./write-file";

const EXTENSIONS: Record<Language, string> = { javascript: "js", typescript: "ts", python: "py" };
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/i;
const MAX_NAME_LENGTH = 60;

/** A name that works on every system and differs from those taken by more than its case. It is then taken too. */
function takeName(wanted: string, taken: Set<string>): string {
  const start = [...wanted].slice(0, MAX_NAME_LENGTH).join("");
  let name = start;
  for (let count = 2; taken.has(name.toLowerCase()) || RESERVED_ON_WINDOWS.test(name); count++)
    name = `${start}-${count}`;
  taken.add(name.toLowerCase());
  return name;
}

/** Where a flow that has no file in the folder yet will go. */
export async function newFlowFile(folder: string, flowName: string): Promise<string> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  const taken = new Set(names.map((name) => name.toLowerCase().replace(/\.(json|lock)$/, "")));
  const words = flowName.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ["flow"];
  return join(folder, `${takeName(words.join("-"), taken)}.json`);
}

/** Writes `NAME.json`, with each script in the folder `NAME`. Scripts there that the flow no longer has are removed. */
export async function writeFlowFile(file: string, flow: Flow): Promise<void> {
  const ownFolder = basename(withoutExtension(file));
  const before = await readJson(file, DEFAULT_SIZE_LIMITS).catch(() => null);
  const unused = new Set(scriptPlaces(before).flatMap((place) => scriptFileOf(place) ?? []));

  const written = structuredClone(flow);
  const taken = new Set<string>();
  const scripts = new Map<string, string>();
  for (const { key, fallback, language = "javascript", config } of scriptPlaces(written)) {
    if (typeof config.code !== "string") continue;
    const name = takeName(fallback ? `${key}-fallback-${fallback}` : key, taken);
    const path = `${ownFolder}/${name}.${EXTENSIONS[language as Language]}`;
    scripts.set(path, config.code);
    config.code = { file: path };
  }
  // Removed first, as a key that changed only its case names the same file on some systems.
  for (const path of unused)
    if (dirname(path) === ownFolder && !scripts.has(path)) await rm(join(dirname(file), path), { force: true });
  for (const [path, code] of scripts) await writeText(join(dirname(file), path), code);
  await writeText(file, flowText(written));
}
