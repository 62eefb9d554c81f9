import { dirname } from "node:path";
import type { Mount } from "../../machine";
import { JAILED_BIN, JAILED_GUEST, type System } from "./system";

export const NOBODY = 65534;
export const SCRATCH = "/sandbox";
export const PACKAGES = "/packages";
export const MAX_FILES = 200_000;

/** Beyond the standard three. init.sh knows some by number. */
export const DESCRIPTORS = { events: 3, channel: 4, info: 5, filter: 6, archive: 7, restore: 8, mapped: 9 };

/**
 * Root is exempt from the limit on processes, and owns the files that a jail sees. So a root server lets bubblewrap
 * mount as root, maps the users itself, and has the jail become nobody before anything else runs.
 */
export const IS_ROOT = process.getuid?.() === 0;

export interface JailCaps {
  diskBytes: number;
  processes: number;
}

export interface JailPlan {
  /** With `path`, the program must be named by its full path. */
  command: string[];
  env?: Record<string, string>;
  path?: string[];
  mounts?: Mount[];
  /** A tar file to unpack into the scratch folder first. */
  restoreFrom?: string;
  /** Folders of the scratch folder to write to a tar file afterwards. */
  archive?: { folders: string[]; to: string };
  /** A folder of the server to have as the scratch folder. Its size has no cap, so no user's code may run in such a jail. */
  scratch?: string;
}

export function jailArguments(system: System, caps: JailCaps, plan: JailPlan): string[] {
  const limited = (folder: string) => ["--perms", "1777", "--size", String(caps.diskBytes), "--tmpfs", folder];
  const user = String(NOBODY);
  return [
    ["--unshare-all", "--unshare-user", "--hostname", "sandbox", "--die-with-parent", "--as-pid-1"],
    ["--info-fd", String(DESCRIPTORS.info), "--seccomp", String(DESCRIPTORS.filter), "--cap-drop", "ALL"],
    IS_ROOT
      ? ["--userns-block-fd", String(DESCRIPTORS.mapped), "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
      : ["--uid", user, "--gid", user],
    system.layout,
    ["--proc", "/proc", "--dev", "/dev", ...limited("/dev/shm"), "--remount-ro", "/dev"],
    plan.scratch ? ["--bind", plan.scratch, SCRATCH] : limited(SCRATCH),
    ["--symlink", `${SCRATCH}/tmp`, "/tmp"],
    // Node.js looks here last, so packages are found from every folder.
    ["--symlink", `${PACKAGES}/npm/work/node_modules`, "/node_modules"],
    // The parents that bubblewrap makes for a mount by itself are closed to other users.
    ...(plan.mounts ?? []).map(({ from, to }) => ["--dir", dirname(to), "--ro-bind", from, to]),
    ["--remount-ro", "/", "--chdir", "/"],
    IS_ROOT ? ["setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--inh-caps=-all"] : [],
    IS_ROOT ? ["--pdeathsig", "KILL"] : [],
    ["/bin/sh", `${JAILED_GUEST}/init.sh`, String(caps.processes)],
    [plan.restoreFrom === undefined ? "" : "restore", plan.archive?.folders.join(" ") ?? "", ...plan.command],
  ].flat();
}

const SYSTEM_PATH = [JAILED_BIN, "/usr/local/bin", "/usr/bin", "/bin"];

export const jailEnvironment = ({ env, path = [] }: JailPlan): Record<string, string> => ({
  HOME: `${SCRATCH}/home`,
  TZ: "UTC",
  // Node.js takes C.UTF-8 as en-US, and no system lacks it.
  LANG: "C.UTF-8",
  ...env,
  // Packages choose the names of their programs, so only the command has them on its path, and not what starts it.
  PATH: SYSTEM_PATH.join(":"),
  RUNNEL_PATH: [...path, ...SYSTEM_PATH].join(":"),
});
