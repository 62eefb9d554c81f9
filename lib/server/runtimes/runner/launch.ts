// Starts a runner's process inside its walls.
import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { stepError } from "@/lib/flow/step-error";
import { JAILED_CACHE, JAILED_DENO, JAILED_SCRIPT, cacheArguments, findBubblewrap, jailArguments } from "./bubblewrap";

export const RUNNER_RUNTIMES = ["quickjs", "v8", "pyodide"] as const;
export type RunnerRuntime = (typeof RUNNER_RUNTIMES)[number];

export interface Launched {
  child: ChildProcessWithoutNullStreams;
  /** Deno's own process id, which is not the child's when bubblewrap is around it. */
  pid: Promise<number | undefined>;
}

export interface Launcher {
  isJailed: boolean;
  /** Throws a `StepError` when the runner has not been built. */
  launch(runtime: RunnerRuntime): Launched;
}

// No permission is granted. Importing from a few public hosts is allowed by default, so that is denied outright.
const DENO_FLAGS = [
  ...["run", "--quiet", "--no-prompt", "--no-config", "--no-lock"],
  ...["--no-remote", "--no-npm", "--deny-import"],
];
// In KB, and half of what the system gives a thread. Windows gives the main thread too little to raise it.
const STACK_FLAGS = process.platform === "win32" ? [] : ["--stack-size=3900", "--wasm-stack-switching-stack-size=3900"];

/** On AMD's processors, older glibc copies memory 16 times more slowly at some alignments, which an image may have. */
const QUICK_COPIES = "glibc.cpu.x86_rep_movsb_threshold=0x7fffffff";
/** Otherwise glibc raises this threshold, and then keeps the memory that Python's large files passed through. */
const RETURN_LARGE_BLOCKS = "glibc.malloc.mmap_threshold=131072";

/**
 * Python leaves tens of megabytes of garbage as it starts. Compiling its hot functions with inlining takes so long that
 * the first few hundred runs are slow.
 */
const PYTHON_FLAGS = ["--expose-gc", "--no-wasm-inlining"];
const V8_FLAGS = [
  // A new isolate would otherwise collect several times while it starts and reads its input. In MB.
  "--min-semi-space-size=8",
  // Otherwise each isolate gets its own copy of V8's built-in code, of about 2 MB.
  "--no-short-builtin-calls",
  // Ten times the defaults, by which each isolate optimises loops that are over before the compiler is.
  "--invocation-count-for-maglev-osr=1000",
  "--invocation-count-for-osr=5000",
];
const OWN_FLAGS = { quickjs: [], v8: V8_FLAGS, pyodide: PYTHON_FLAGS };

function denoFlags(runtime: RunnerRuntime): string[] {
  const flags = [...STACK_FLAGS, ...OWN_FLAGS[runtime]];
  return flags.length > 0 ? [...DENO_FLAGS, `--v8-flags=${flags.join()}`] : DENO_FLAGS;
}

function environment(deno: string, runtime: RunnerRuntime, cache?: string): SpawnOptions["env"] {
  // Web storage and web caches need no permission. They fail for want of a folder, as none can be made under a file.
  const nowhere = join(deno, "nowhere");
  const fixed = {
    TZ: "UTC",
    LC_ALL: "en_US.UTF-8",
    NO_COLOR: "1",
    DENO_NO_UPDATE_CHECK: "1",
    DENO_NO_PACKAGE_JSON: "1",
    GLIBC_TUNABLES: runtime === "pyodide" ? `${QUICK_COPIES}:${RETURN_LARGE_BLOCKS}` : QUICK_COPIES,
  };
  return { ...fixed, DENO_DIR: cache ?? nowhere, TMPDIR: nowhere, TMP: nowhere, NODE_ENV: "production" };
}

// A script that never yields would never see its input close. So a shell waits on a pipe from the server, and kills
// the process group when that closes. Windows ends children with their parent, and so does bubblewrap.
const DIE_WITH_SERVER = 'ulimit -c 0; (read -r _ <&3; kill -9 0) <&- >&- 2>&- & exec "$@" 3<&-';

function start(command: string, args: string[], env: SpawnOptions["env"]): ChildProcessWithoutNullStreams {
  return spawn(command, args, {
    env,
    cwd: "/",
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    // A session of its own has no terminal, and Ctrl+C does not end the runs that the server means to finish.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
}

/** The whole group: bubblewrap's child waits for ever if its parent is killed while setting it up. */
export function killProcess(child: ChildProcessWithoutNullStreams): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (process.platform === "win32") child.kill("SIGKILL");
  else process.kill(-child.pid, "SIGKILL");
}

function startJailed(bwrap: string, deno: string, script: string, runtime: RunnerRuntime): Launched {
  // Each isolate loads Deno's Node.js modules, which takes half as long from a code cache.
  const hasCache = runtime === "v8";
  const files = ["--ro-bind", script, JAILED_SCRIPT, ...(hasCache ? cacheArguments(deno) : []), "--remount-ro", "/"];
  const args = [...jailArguments(deno), ...files, "--info-fd", "3", JAILED_DENO, ...denoFlags(runtime), JAILED_SCRIPT];
  const child = start(bwrap, args, environment(JAILED_DENO, runtime, hasCache ? JAILED_CACHE : undefined));
  const pid = json(child.stdio[3] as Readable).then(
    (info) => (info as { "child-pid": number })["child-pid"],
    () => undefined,
  );
  return { child, pid };
}

function startPlain(deno: string, script: string, runtime: RunnerRuntime): Launched {
  const [args, env] = [[...denoFlags(runtime), script], environment(deno, runtime)];
  const child =
    process.platform === "win32"
      ? start(deno, args, env)
      : start("/bin/sh", ["-c", DIE_WITH_SERVER, "runner", deno, ...args], env);
  child.once("exit", () => child.stdio[3]?.destroy());
  return { child, pid: Promise.resolve(child.pid) };
}

/** Rejects with a `StepError` when Deno is not installed. */
export async function findDeno(root: string): Promise<string> {
  // In an installed Runnel, packages lie beside it and not inside it.
  const deno = createRequire(join(root, "package.json"))
    .resolve.paths("deno")
    ?.map((folder) => join(folder, "deno", process.platform === "win32" ? "deno.exe" : "deno"))
    .find(existsSync);
  if (!deno)
    throw stepError(
      "unavailable",
      'Deno, which isolates scripts, is not installed. Run "npm rebuild deno" where Runnel is installed, with install scripts allowed.',
    );
  return deno;
}

export async function createLauncher(root: string, useBubblewrap: boolean): Promise<Launcher> {
  const deno = await findDeno(root);
  const bwrap = useBubblewrap ? await findBubblewrap(deno) : undefined;
  return {
    isJailed: bwrap !== undefined,
    launch(runtime) {
      const script = join(root, "dist/runner", `${runtime}.js`);
      if (!existsSync(script))
        throw stepError("unavailable", `dist/runner/${runtime}.js is missing. Run "npm run build" in Runnel's folder.`);
      return bwrap ? startJailed(bwrap, deno, script, runtime) : startPlain(deno, script, runtime);
    },
  };
}
