// One script in a sandbox that has started, run by the guest programs that containers use.
import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Sandbox } from "@daytona/sdk";
import type { Failure } from "@/lib/flow/failure";
import { formatBytes, MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import { failure } from "@/lib/flow/step-error";
import { START_TIMEOUT_MS, startTooSlow, timedOut } from "@/lib/sandbox/script-result";
import type { Language, ScriptJob, ScriptResult } from "@/lib/script/job";
import { GuestRun } from "../container/guest-run";
import type { MachineCall } from "../machine";
import {
  INSTALL_TIMEOUT_MS,
  INSTALL_TOO_SLOW,
  installFailure,
  type Manifest,
  type Tool,
} from "../container/packages/manifest";
import { PACKAGE_ROOT } from "../../base/installation";
import type { Order } from "./guest/order";
import { carryOut, orderFile, SUPERVISOR } from "./orders";

const GUEST_FOLDER = join(PACKAGE_ROOT, "dist/container");
const SITE_PACKAGES = "site-packages";

const GUEST_FILES: Record<Language, RegExp> = {
  javascript: /^(node|main|luxon|undici)\.cjs$/,
  typescript: /^(node|main|luxon|undici)\.cjs$|^typescript\.js$/,
  python: /\.py$/,
};

const INSTALLERS: Record<Tool, string> = {
  npm: "npm install --no-audit --no-fund --no-update-notifier --no-package-lock",
  pip: `python3 -m pip install --no-input --disable-pip-version-check --progress-bar off --upgrade --target ${SITE_PACKAGES} -r requirements.txt`,
};

/** In the sandbox's home. Packages lie in `base`, where Node.js finds them from `work`. `step` holds only this step's files. */
export async function placesIn(sandbox: Sandbox) {
  const base = posix.join((await sandbox.getUserHomeDir()) ?? "/tmp", "runnel");
  return { base, work: `${base}/work`, step: `${base}/steps/${randomUUID()}` };
}

interface RemoteStep {
  sandbox: Sandbox;
  places: Awaited<ReturnType<typeof placesIn>>;
  job: ScriptJob;
  manifest?: Manifest;
  limits: SizeLimits;
  call: MachineCall;
}

async function guestFiles(language: Language, folder: string) {
  const names = (await readdir(GUEST_FOLDER, { recursive: true })).map((name) => name.replaceAll("\\", "/"));
  const wanted = names.filter((name) => GUEST_FILES[language].test(name));
  return [
    { source: join(PACKAGE_ROOT, "dist/daytona", SUPERVISOR), destination: `${folder}/${SUPERVISOR}` },
    ...wanted.map((name) => ({ source: join(GUEST_FOLDER, name), destination: `${folder}/${name}` })),
  ];
}

async function install({ sandbox, places, call }: RemoteStep, { tool, file, text }: Manifest): Promise<void> {
  const order = {
    command: INSTALLERS[tool].split(" "),
    cwd: places.base,
    input: "",
    timeoutMs: INSTALL_TIMEOUT_MS,
    maxBytes: 8 * MEGABYTE,
  };
  call.progress(`Installing packages with ${tool}`);
  await sandbox.fs.uploadFiles([
    { source: Buffer.from(text), destination: `${places.base}/${file}` },
    orderFile(places.step, "install", order),
  ]);
  const { exitStatus, stopped, stdout, stderr } = await carryOut(sandbox, places.step, "install", order, call.signal);
  if (stopped === "time") throw installFailure(tool, INSTALL_TOO_SLOW, "timeout");
  if (exitStatus !== 0) throw installFailure(tool, `${stdout}${stderr}`);
}

export async function runScript(step: RemoteStep): Promise<ScriptResult> {
  const { sandbox, places, job, manifest, limits, call } = step;
  const { language } = job.source;
  const guest = new GuestRun(job, limits);
  const order: Order = {
    command:
      language === "python" ? ["python3", "-E", `${places.step}/python.py`] : ["node", `${places.step}/node.cjs`],
    cwd: places.work,
    input: guest.input({ sitePackages: `${places.base}/${SITE_PACKAGES}` }),
    timeoutMs: job.limits.timeoutMs,
    startTimeoutMs: START_TIMEOUT_MS,
    maxBytes: limits.outputBytes + 8 * MEGABYTE,
  };
  await sandbox.fs.uploadFiles([...(await guestFiles(language, places.step)), orderFile(places.step, "script", order)]);
  if (manifest) await install(step, manifest);

  call.progress();
  const report = await carryOut(sandbox, places.step, "script", order, call.signal);
  for (const stream of ["events", "stdout", "stderr"] as const) guest[stream](report[stream]);
  const verdicts: Record<NonNullable<typeof report.stopped>, Failure> = {
    start: startTooSlow(),
    time: timedOut(job.limits),
    output: failure("size", `The script wrote more than ${formatBytes(order.maxBytes)} of output.`),
  };
  return guest.result({ ...report, verdict: report.stopped && verdicts[report.stopped] });
}
