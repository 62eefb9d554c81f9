import type { Assets } from "../sandbox";
import { addArchive, type Folder } from "./archive";

/** A wheel may keep modules under NAME.data/purelib or platlib. The rest of that folder is scripts and headers. */
function installedPath(path: string): string | undefined {
  const [first = "", scheme = "", ...rest] = path.split("/");
  if (!first.endsWith(".data")) return path;
  return scheme === "purelib" || scheme === "platlib" ? rest.join("/") : undefined;
}

export interface Wheels {
  folder: Folder;
  /** One for each wheel that could not be used. */
  warnings: string[];
}

/** The operator's wheels as one folder, as if installed. All are loaded, as any may import another. */
export async function loadWheels(assets: Assets, names: string[]): Promise<Wheels> {
  const wheels: Wheels = { folder: new Map(), warnings: [] };
  const files = await Promise.all(names.map(async (name) => ({ name, zip: await assets.bytes(`wheels/${name}`) })));
  for (const { name, zip } of files) {
    if (!/-(any|\w*wasm32)\.whl$/.test(name)) {
      wheels.warnings.push(`The wheel ${name} was skipped: it is neither pure Python nor built for Pyodide.`);
      continue;
    }
    try {
      addArchive(wheels.folder, zip, installedPath);
    } catch (error) {
      wheels.warnings.push(`The wheel ${name} was skipped: ${(error as Error).message}.`);
    }
  }
  return wheels;
}
