import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

export const JAILED_DENO = "/runner/deno";
export const JAILED_SCRIPT = "/runner/main.js";

const NOBODY = "65534";
const LIBRARY_FOLDERS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];

/** A jail with no network, no other process and nothing to write to, that holds Deno and the libraries that it loads. */
export const jailArguments = (deno: string): string[] =>
  [
    // An unprivileged user namespace is what lets a server that is not root make the others.
    ["--unshare-all", "--unshare-user", "--uid", NOBODY, "--gid", NOBODY, "--cap-drop", "ALL"],
    ["--hostname", "runner", "--die-with-parent", "--as-pid-1"],
    ...LIBRARY_FOLDERS.map((folder) => ["--ro-bind-try", folder, folder]),
    ["--ro-bind", deno, JAILED_DENO],
    // All that Deno wants of /proc, which many containers would not let the jail mount.
    ["--symlink", JAILED_DENO, "/proc/self/exe"],
    ["--chdir", "/"],
  ].flat();

export const JAILED_CACHE = "/cache";

/** A folder in memory for Deno's own caches, which ends with the jail. A file takes the place of web storage's folder. */
export const cacheArguments = (deno: string): string[] => [
  ...["--tmpfs", JAILED_CACHE],
  ...["--ro-bind", deno, `${JAILED_CACHE}/location_data`],
];

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** The path of bubblewrap, if it is installed and this system lets it start Deno. */
export async function findBubblewrap(deno: string): Promise<string | undefined> {
  const bwrap = process.platform === "linux" && findProgram("bwrap");
  if (!bwrap) return undefined;
  return promisify(execFile)(bwrap, [...jailArguments(deno), JAILED_DENO, "--version"]).then(
    () => bwrap,
    () => undefined,
  );
}
