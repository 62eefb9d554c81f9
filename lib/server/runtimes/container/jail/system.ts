// What this machine has to build a jail from.
import { execFile } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { stepError } from "@/lib/flow/step-error";
import { PACKAGE_ROOT } from "../../../base/installation";
import { findProgram } from "../../runner/bubblewrap";
import type { Settings } from "../../../base/settings";
import { seccompFilter } from "./seccomp";

export const GUEST_FOLDER = join(PACKAGE_ROOT, "dist/container");
export const JAILED_GUEST = "/runnel";
export const JAILED_BIN = "/opt/bin";

export interface Interpreter {
  path: string;
  prefix: string;
  version: string;
}

export interface System {
  bwrap: string;
  filter: Buffer;
  node: Interpreter;
  python?: Interpreter;
  hasNpm: boolean;
  /** The arguments for bubblewrap that lay out the read-only system. */
  layout: string[];
}

/** Links into /usr on most systems. */
const TOP_FOLDERS = ["/bin", "/sbin", "/lib", "/lib64"];
const FROM_ETC = ["alternatives", "ld.so.cache", "ssl/certs", "ssl/cert.pem", "pki/tls/certs", "pki/tls/cert.pem"]
  .concat("pki/ca-trust", "ca-certificates", "fonts", "protocols", "services", "mime.types")
  .map((name) => `/etc/${name}`);
/** Applications are often put in the first, and npm keeps its global settings in the others. */
const PRIVATE_IN_USR = ["/usr/src", "/usr/etc", "/usr/local/etc"];

const isInside = (path: string, folder: string) => path.startsWith(`${folder}/`);
const readOnly = (path: string) => ["--ro-bind", path, path];

async function findPython(chosen: string | undefined): Promise<Interpreter | undefined> {
  const command = chosen ?? (existsSync("/usr/bin/python3") ? "/usr/bin/python3" : "python3");
  // The command may be a version manager's shim, so Python is asked where it really is.
  const question = `import sys
assert sys.version_info >= (3, 9)
print(sys.executable, sys.base_prefix, sys.version.split()[0], sep="\\n")`;
  try {
    const { stdout } = await promisify(execFile)(command, ["-I", "-S", "-c", question], { timeout: 30_000 });
    const [path = "", prefix = "", version = ""] = stdout.split("\n");
    return { path: realpathSync(path), prefix: realpathSync(prefix), version };
  } catch {
    return undefined;
  }
}

function layOut(interpreters: Interpreter[], programs: Record<string, string | undefined>, dataDir: string): string[] {
  const ownFolders = interpreters
    .flatMap(({ path, prefix }) => [path, join(prefix, "lib"), join(prefix, "include")])
    .filter((path) => !isInside(path, "/usr") && existsSync(path));
  const shown = ["/usr", ...new Set(ownFolders)];
  const hidden = [...PRIVATE_IN_USR, PACKAGE_ROOT, dataDir, process.cwd(), process.env.HOME ?? ""]
    .filter(existsSync)
    .map((path) => realpathSync(path))
    .filter((path) => shown.some((folder) => isInside(path, folder)))
    // A server may be started from /usr/bin, or have it as its home.
    .filter((path) => !/^\/usr(\/local)?(\/(s?bin|lib\w*|share))?$/.test(path))
    .filter((path, at, all) => all.indexOf(path) === at && !all.some((other) => isInside(path, other)));
  return [
    ...TOP_FOLDERS.filter(existsSync).map((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : readOnly(path),
    ),
    ...[...shown, ...FROM_ETC.filter(existsSync)].flatMap((path) => [["--dir", dirname(path)], readOnly(path)]),
    ...hidden.map((path) => ["--tmpfs", path, "--remount-ro", path]),
    ["--ro-bind", GUEST_FOLDER, JAILED_GUEST],
    ...["passwd", "group", "hosts"].map((name) => ["--symlink", `${JAILED_GUEST}/etc/${name}`, `/etc/${name}`]),
    ["--dir", JAILED_BIN],
    ...Object.entries(programs).map(([name, path]) => (path ? ["--symlink", path, `${JAILED_BIN}/${name}`] : [])),
  ].flat();
}

/** Throws a `StepError` that says what to install. Whether the kernel allows a jail is learned by trying one. */
export async function findSystem({ containers, dataDir }: Settings): Promise<System> {
  const refuse = (message: string) => stepError("unavailable", message);
  const filter = seccompFilter();
  if (process.platform !== "linux" || !filter)
    throw refuse('Containers need Linux on x86-64 or Arm64. Run Runnel there, or use the runtime "daytona".');
  const bwrap = findProgram("bwrap");
  if (!bwrap) throw refuse('Containers need bubblewrap on the server. Install it, as with "apt install bubblewrap".');
  if (!existsSync(GUEST_FOLDER)) throw refuse('dist/container is missing. Run "npm run build" in Runnel\'s folder.');

  const path = realpathSync(process.execPath);
  const node = { path, prefix: dirname(dirname(path)), version: process.versions.node };
  const python = await findPython(containers.python);
  const misplaced = [node, python].find((one) => one && isInside(one.path, "/tmp"));
  if (misplaced)
    throw refuse(`A container has a /tmp of its own, which would hide ${misplaced.path}. Install that elsewhere.`);
  const [npm, npx] = ["npm", "npx"].map(
    (name) =>
      [join(node.prefix, "bin", name), `/usr/bin/${name}`].filter(existsSync).map((link) => realpathSync(link))[0],
  );
  const programs = { node: path, npm, npx, python: python?.path, python3: python?.path };
  const layout = layOut(python ? [node, python] : [node], programs, dataDir);
  return { bwrap, filter, node, python, hasNpm: npm !== undefined, layout };
}
