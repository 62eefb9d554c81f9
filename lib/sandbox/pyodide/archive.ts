import { unzipSync } from "fflate";

/** Read-only files, by name. A file is a function, so that it is unpacked only if it is used. */
export type Folder = Map<string, Folder | (() => Uint8Array)>;

/** Lists a zip archive's files into `root`. `place` gives each one's path there, or nothing to leave it out. */
export function addArchive(root: Folder, zip: Uint8Array, place = (path: string): string | undefined => path): Folder {
  unzipSync(zip, {
    filter({ name: entry }) {
      const names = place(entry)?.split("/") ?? [];
      const file = names.pop();
      let folder = root;
      for (const name of names) {
        const known = folder.get(name);
        folder.set(name, (folder = known instanceof Map ? known : new Map()));
      }
      let bytes: Uint8Array | undefined;
      const unpack = () => unzipSync(zip, { filter: ({ name }) => name === entry })[entry] as Uint8Array;
      if (file) folder.set(file, () => (bytes ??= unpack()));
      return false;
    },
  });
  return root;
}
