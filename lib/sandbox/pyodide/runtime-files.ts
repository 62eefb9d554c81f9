import type { Assets } from "../sandbox";
import { addArchive, type Folder } from "./archive";
import { loadProgram, type Program } from "./emscripten";

// Facts of the installed Pyodide, which a test holds against its own records.
export const PYTHON_TAG = "314";
export const WHEEL_ABI = "2026_0";

export interface RuntimeFiles {
  program: Program;
  /** The read-only folders of Python's root. */
  folders: Record<string, Folder>;
}

/** What both the build and the sandbox need to make an interpreter. */
export async function loadRuntimeFiles(assets: Assets): Promise<RuntimeFiles> {
  const [program, library, zones] = await Promise.all([
    Promise.all([assets.text("python/glue.js"), assets.bytes("python/python.wasm")]).then((files) =>
      loadProgram(...files),
    ),
    assets.bytes("python/stdlib.zip"),
    assets.bytes("python/zoneinfo.zip"),
  ]);
  return {
    program,
    folders: { lib: new Map([[`python${PYTHON_TAG}.zip`, () => library]]), zoneinfo: addArchive(new Map(), zones) },
  };
}
