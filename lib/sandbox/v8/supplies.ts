import { bundlePath, PARTS, withNeeds } from "@/lib/script/library-catalog";
import { ASSETS, once } from "../javascript/assets";
import type { Assets } from "../sandbox";
import type { Bytecode } from "./messages";

const ALWAYS_NEEDED = [ASSETS.prelude, ...withNeeds(Object.keys(PARTS)).map(bundlePath)];

export type Supplies = ReturnType<typeof createSupplies>;

/** Runnel's own code, which a runner keeps for all its workers. None of it comes from a worker that has run a script. */
export function createSupplies(assets: Assets) {
  const texts = new Map<string, () => Promise<string>>();
  const bytecode: Bytecode = new Map();

  function text(path: string): Promise<string> {
    const load = texts.get(path) ?? once(() => assets.text(path));
    texts.set(path, load);
    return load();
  }

  return {
    text,
    workerUrl: once(async () =>
      URL.createObjectURL(new Blob([await text(ASSETS.v8Worker)], { type: "text/javascript" })),
    ),
    firstTexts: once(
      async () => new Map(await Promise.all(ALWAYS_NEEDED.map(async (path) => [path, await text(path)] as const))),
    ),
    bytecodeOf: (paths: string[]): Bytecode => new Map([...bytecode].filter(([path]) => paths.includes(path))),
    keep: (made: Bytecode) => made.forEach((bytes, path) => bytecode.set(path, bytes)),
  };
}
