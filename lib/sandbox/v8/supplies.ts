import { bundlePath, PARTS, withNeeds } from "@/lib/script/library-catalog";
import { ASSETS, once } from "../javascript/assets";
import type { Assets } from "../sandbox";
import type { Bytecode, Packed } from "./messages";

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

  const packed = once(async (): Promise<Packed> => {
    const files = await Promise.all(ALWAYS_NEEDED.map(async (path) => ({ path, bytes: await assets.bytes(path) })));
    let end = 0;
    return {
      bytes: new Uint8Array(await new Blob(files.map(({ bytes }) => bytes)).arrayBuffer()),
      ends: files.map(({ path, bytes }) => [path, (end += bytes.length)]),
    };
  });

  return {
    text,
    workerUrl: once(async () =>
      URL.createObjectURL(new Blob([await text(ASSETS.v8Worker)], { type: "text/javascript" })),
    ),
    /** A copy for one worker, which decodes only those that its script comes to need. */
    firstFiles: () => packed().then(({ bytes, ends }): Packed => ({ bytes: bytes.slice(), ends })),
    bytecodeOf: (paths: string[]): Bytecode => new Map([...bytecode].filter(([path]) => paths.includes(path))),
    keep: (made: Bytecode) => made.forEach((bytes, path) => bytecode.set(path, bytes)),
  };
}
