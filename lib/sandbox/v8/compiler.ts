import vm from "node:vm";
import type { Bytecode } from "./messages";

export type Compiler = ReturnType<typeof createCompiler>;

/** Compiles the prelude and bundles in a worker, from their bytecode where an earlier worker has made it. */
export function createCompiler() {
  const given: Bytecode = new Map();
  const compiledAnew = new Map<string, vm.Script>();
  return {
    accept: (bytecode: Bytecode) => bytecode.forEach((bytes, path) => given.set(path, bytes)),
    compile(path: string, text: string): vm.Script {
      const cachedData = given.get(path);
      const script = new vm.Script(text, { filename: path, cachedData });
      if (!cachedData) compiledAnew.set(path, script);
      return script;
    },
    /** It includes the functions that have been called so far, and none of their data. */
    newBytecode: (): Bytecode => new Map([...compiledAnew].map(([path, script]) => [path, script.createCachedData()])),
  };
}
