// Both JavaScript runtimes behind one `run`, so that one table of tests covers them.
import { join } from "node:path";
import { afterAll } from "vitest";
import { createFrameReader, encodeFrame } from "@/lib/sandbox/frames";
import { RemoteSandbox } from "@/lib/sandbox/remote";
import { createLauncher } from "@/lib/server/runtimes/runner/launch";
import { fileAssets, runnerOn, runScript } from "./run-script";

const ROOT = join(import.meta.dirname, "../../../..");

/** A real runner process, with no pool or watchdog around it: whatever stops a script here is the sandbox itself. */
async function startV8Runner() {
  const { child } = (await createLauncher(ROOT, false)).launch("v8");
  const remote = new RemoteSandbox({
    send: (order) => child.stdin.write(encodeFrame(order)),
    readAsset: fileAssets.bytes,
    closed: () => child.stdin.end(),
  });
  child.stdout.on(
    "data",
    createFrameReader((message) => remote.receive(message)),
  );
  child.stderr.pipe(process.stderr);
  child.once("exit", () => remote.close({ reason: "unavailable", message: "The runner ended." }));
  return remote;
}

let runner;
async function stopV8Runner() {
  const stopping = runner;
  runner = undefined;
  (await stopping)?.close({ reason: "cancelled", message: "Stopped." });
}
afterAll(stopV8Runner);

const v8Sandbox = {
  async run(job, link) {
    const remote = await (runner ??= startV8Runner());
    const outcome = await new Promise((done, reject) => {
      const cancel = remote.run(job, { ...link, done, lost: ({ message }) => reject(new Error(message)) });
      link.signal?.addEventListener("abort", cancel);
    });
    if (outcome.spent) await stopV8Runner();
    return outcome;
  },
};

/** For `describe.each(RUNTIMES)("on $runtime", ({ run }) => …)`. */
export const RUNTIMES = [
  { runtime: "quickjs", run: runScript },
  { runtime: "v8", run: runnerOn(v8Sandbox) },
];
