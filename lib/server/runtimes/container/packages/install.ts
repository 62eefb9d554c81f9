import { existsSync } from "node:fs";
import { chown, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { MEGABYTE } from "@/lib/flow/limits";
import { failure } from "@/lib/flow/step-error";
import { START_TIMEOUT_MS } from "@/lib/sandbox/script-result";
import { MACHINE_MEMORY_MB } from "@/lib/script/runtimes";
import { IS_ROOT, NOBODY, SCRATCH } from "../jail/arguments";
import { diskIsFull } from "../jail/jail";
import { JAILED_GUEST } from "../jail/system";
import { serveHttp } from "../proxy";
import type { ContainerStep } from "../step";
import type { CommandJob } from "../wire";
import {
  INSTALL_TIMEOUT_MS,
  INSTALL_TOO_SLOW,
  installFailure,
  SHOWN_OUTPUT_LENGTH,
  type Manifest,
  type Tool,
} from "./manifest";
import { createMirror, MIRROR_PORT, MIRROR_URL } from "./mirror";
import { readRegistries } from "./registries";

const COMMANDS: Record<Tool, string> = {
  npm: `npm install --registry ${MIRROR_URL} --fetch-retries 0 --no-audit --no-fund --no-update-notifier --no-package-lock --logs-max 0`,
  pip: `python3 -m pip install --index-url ${MIRROR_URL} --retries 1 --timeout 600 --no-input --no-cache-dir --disable-pip-version-check --progress-bar off --target site -r requirements.txt`,
};

/** Keeps the end of what a jail writes. */
function createTail() {
  let text = "";
  const keep = (chunk: Buffer) =>
    void (text = `${text}${chunk.subarray(-SHOWN_OUTPUT_LENGTH)}`.slice(-SHOWN_OUTPUT_LENGTH));
  return { streams: { stdout: keep, stderr: keep }, text: () => text.trim() };
}

async function runInstaller(step: ContainerStep, { tool, file, text }: Manifest, archive: string): Promise<number> {
  const { system, settings, job } = step;
  if (tool === "npm" && !system.hasNpm) throw installFailure(tool, "The server has no npm.", "unavailable");
  const registries = await readRegistries(tool, settings.containers.variable, system.node.prefix);
  const mirror = createMirror(step, tool, registries);
  const output = createTail();
  const spec = step.withNetwork({
    ...output.streams,
    command: ["node", `${JAILED_GUEST}/command.cjs`],
    input: JSON.stringify({ files: { [file]: text }, command: COMMANDS[tool].split(" ") } satisfies CommandJob),
    // Native add-ons are then built without a download of the headers.
    env: existsSync(join(system.node.prefix, "include/node")) ? { npm_config_nodedir: system.node.prefix } : {},
    ports: { [MIRROR_PORT]: serveHttp(mirror.listener) },
    archive: { folders: ["work"], to: archive },
  });
  const memoryMb = Math.max(job.limits.memoryMb, MACHINE_MEMORY_MB.default);
  const { exitStatus, verdict, archivedBytes } = await step
    .runJail(spec, (jail) => {
      jail.endAfter(INSTALL_TIMEOUT_MS, failure("timeout", INSTALL_TOO_SLOW));
      jail.memoryBytes = { most: memoryMb * MEGABYTE, verdict: failure("memory", `It used more than ${memoryMb} MB.`) };
    })
    .finally(mirror.close);
  if (exitStatus === 0 && archivedBytes !== undefined) return archivedBytes;

  const causes = verdict ? [verdict.message] : [...mirror.problems];
  if (/No space left on device/i.test(output.text())) causes.push(diskIsFull(settings.containers));
  const opening = causes.join(" ").slice(0, SHOWN_OUTPUT_LENGTH / 2);
  const ending = output.text().slice(opening.length + 1 - SHOWN_OUTPUT_LENGTH);
  throw installFailure(tool, `${opening}\n${ending}`, verdict?.reason);
}

/** Installs into `staged`/files, and gives the size. Packages run scripts of their own, so all of it happens in jails. */
export async function install(step: ContainerStep, manifest: Manifest, staged: string): Promise<number> {
  const [archive, files] = [join(staged, "files.tar"), join(staged, "files")];
  const bytes = await runInstaller(step, manifest, archive);

  await mkdir(files);
  if (IS_ROOT) await chown(files, NOBODY, NOBODY);
  const output = createTail();
  // Whatever the archive holds, this jail can write to one folder. The server must be able to remove what it leaves.
  const command = ["chmod", "-R", "u+rwX,a-s", SCRATCH];
  const { exitStatus } = await step.runJail(
    { ...output.streams, command, restoreFrom: archive, scratch: files },
    (jail) => jail.endAfter(START_TIMEOUT_MS, failure("timeout", "Unpacking took too long.")),
  );
  if (exitStatus !== 0) throw installFailure(manifest.tool, `The packages could not be stored. ${output.text()}`);
  await rm(archive);
  return bytes;
}
