import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { isAssetPath } from "@/lib/sandbox/protocol";

export interface AssetFolders {
  /** The project's root, which holds public/sandbox and dist/runner. */
  root: string;
  /** Where the operator puts Python wheels. It need not exist. */
  wheelsDir?: string;
}

async function listWheels(wheelsDir: string | undefined): Promise<string[]> {
  const names = wheelsDir === undefined ? [] : await readdir(wheelsDir).catch(() => []);
  return names.filter((name) => name.endsWith(".whl") && isAssetPath(name)).sort();
}

/** Reads what sandboxes may have: the files of public/sandbox, `wheels/index.json` and `wheels/NAME.whl`. */
export const createAssetReader =
  ({ root, wheelsDir }: AssetFolders) =>
  async (path: string): Promise<Uint8Array<ArrayBuffer>> => {
    if (!isAssetPath(path)) throw new Error(`"${path}" is not the path of a sandbox file.`);
    if (path === "wheels/index.json") return Buffer.from(JSON.stringify(await listWheels(wheelsDir)));
    const wheel = /^wheels\/([^/]+\.whl)$/.exec(path)?.[1];
    // The system's own error would show a script the server's paths.
    if (wheel && wheelsDir !== undefined)
      return readFile(join(wheelsDir, wheel)).catch(() => {
        throw new Error(`${wheel} could not be read from the wheels folder.`);
      });
    return readFile(join(root, "public/sandbox", path)).catch(() => {
      throw new Error(`public/sandbox/${path} is missing. Run "npm run build" in Runnel's folder.`);
    });
  };
