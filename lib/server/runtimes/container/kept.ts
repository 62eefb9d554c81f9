// A kept sandbox has no process. It is an archive of its files, with the names of the packages that it had.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { lazy } from "@/lib/flow/lazy";
import { stepError } from "@/lib/flow/step-error";
import type { Settings } from "../../base/settings";
import type { LayerNames } from "./packages/manifest";
import { machineOfSandbox, newSandboxId, readMachineId } from "./sandbox-id";
import { Shelf, type Defer } from "./shelf";

export function createKeptSandboxes({ dataDir, containers }: Settings) {
  const { idleMs, storeBytes } = containers;
  const shelf = new Shelf(join(dataDir, "containers/kept"), { idleMs, maxBytes: storeBytes });
  const machineId = lazy(() => readMachineId(dataDir));

  return {
    sweep: () => shelf.sweep(),

    /** Another project's sandbox is no different from one that never was. */
    async open(projectId: string, id: string, defer: Defer) {
      const refuse = (why: string) => stepError("config", `The sandbox "${id.slice(0, 100)}" cannot be reused: ${why}`);
      const machine = machineOfSandbox(id);
      if (!machine) throw refuse("that is not the id of a container. Persist Sandbox writes one to state._sandboxId.");
      if (machine !== machineId()) throw refuse("it was kept on another machine.");
      const folder = await shelf.take(projectId, id, defer);
      if (!folder) throw refuse("it has expired, or this project never kept it.");
      const layers = JSON.parse(await readFile(join(folder, "layers.json"), "utf8")) as LayerNames;
      return { archive: join(folder, "files.tar"), layers };
    },

    /** Gives the file to write the archive to. Until `commit`, the sandbox stays as it was. */
    async begin(projectId: string, reuseId: string | undefined, defer: Defer) {
      const id = reuseId ?? newSandboxId(machineId());
      const staged = await shelf.stage(defer);
      return {
        id,
        archive: join(staged, "files.tar"),
        async commit(bytes: number, layers: LayerNames): Promise<void> {
          await writeFile(join(staged, "layers.json"), JSON.stringify(layers));
          await shelf.put(projectId, id, staged, bytes, defer);
        },
      };
    },
  };
}
