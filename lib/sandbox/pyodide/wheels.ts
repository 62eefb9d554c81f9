import type { Assets } from "../sandbox";
import { addArchive, type Folder } from "./archive";
import { PYTHON_TAG, WHEEL_ABI } from "./runtime-files";

const USABLE_NAME = new RegExp(`-(any|\\w+_${WHEEL_ABI}_wasm32)\\.whl$`);

/** A wheel may keep modules under NAME.data/purelib or platlib. The rest of that folder is scripts and headers. */
function installedPath(path: string): string | undefined {
  const [first = "", scheme = "", ...rest] = path.split("/");
  if (!first.endsWith(".data")) return path;
  return scheme === "purelib" || scheme === "platlib" ? rest.join("/") : undefined;
}

/** The operator's wheels as one read-only folder, as if installed. */
export class Wheels {
  readonly folder: Folder = new Map();
  /** One for each wheel that could not be used. */
  readonly warnings: string[] = [];
  private readonly uncompiled: { parent: Folder; name: string; source: Uint8Array }[] = [];

  /** All are loaded, as any may import another. */
  static async load(assets: Assets, names: string[]): Promise<Wheels> {
    const wheels = new Wheels();
    for (const name of names) {
      try {
        if (!USABLE_NAME.test(name))
          throw new Error(`it is neither pure Python nor built for Pyodide's ABI ${WHEEL_ABI}`);
        addArchive(wheels.folder, await assets.bytes(`wheels/${name}`), installedPath);
      } catch (error) {
        wheels.warnings.push(`The wheel ${name} was skipped: ${(error as Error).message}`);
      }
    }
    wheels.watchSources(wheels.folder);
    return wheels;
  }

  private watchSources(parent: Folder): void {
    for (const [name, entry] of parent) {
      if (entry instanceof Map) this.watchSources(entry);
      else if (name.endsWith(".py"))
        parent.set(name, () => {
          parent.set(name, entry);
          this.uncompiled.push({ parent, name, source: entry() });
          return entry();
        });
    }
  }

  get hasUncompiled(): boolean {
    return this.uncompiled.length > 0;
  }

  /**
   * Fills `__pycache__` for the modules that runs have used. `compile` must use an interpreter that no script has
   * touched, or one run could leave code for the next.
   */
  compileUsed(compile: (source: Uint8Array) => Uint8Array): void {
    for (let file = this.uncompiled.pop(); file; file = this.uncompiled.pop()) {
      const bytecode = compile(file.source);
      if (bytecode.length === 0) continue;
      const known = file.parent.get("__pycache__");
      const cache: Folder = known instanceof Map ? known : new Map();
      cache.set(file.name.replace(/py$/, `cpython-${PYTHON_TAG}.pyc`), () => bytecode);
      file.parent.set("__pycache__", cache);
    }
  }
}
