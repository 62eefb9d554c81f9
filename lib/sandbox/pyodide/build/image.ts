import type { Assets } from "../../sandbox";
import { addArchive } from "../archive";
import { Interpreter } from "../interpreter";
import { loadRuntimeFiles } from "../runtime-files";

const START = `
import sys
sys.path.append("/guest")
from runnel_pyodide.host import prepare_image
prepare_image()
`;

/**
 * Starts Python, imports the guest's packages from the archive `guestZip`, and gives the memory that results.
 * `compile` then gives the bytecode of a module that is kept out of that.
 */
export async function makeImage(assets: Assets, guestZip: Uint8Array) {
  const { program, folders } = await loadRuntimeFiles(assets);
  const interpreter = await Interpreter.create(program);
  const listener = {
    tick() {},
    write: (_descriptor: number, bytes: Uint8Array) => void process.stderr.write(bytes.slice()),
  };
  interpreter.start(START, { ...folders, guest: addArchive(new Map(), guestZip) }, listener);
  const compile = (source: Uint8Array) => interpreter.call("compile", null, listener, source).body;
  return { image: interpreter.heap.capture(), compile };
}
