// Getting a sandbox for a step, and giving it back.
import { randomUUID } from "node:crypto";
import type { Daytona, Sandbox } from "@daytona/sdk";
import { messageOf, stepError } from "@/lib/flow/step-error";
import { START_TIMEOUT_MS } from "@/lib/sandbox/script-result";
import type { ScriptJob } from "@/lib/script/job";
import { logNotice } from "../../base/log";
import { statusOf } from "./client";
import { INSTALL_TIMEOUT_MS, manifestOf } from "../container/packages/manifest";

const OWNER_LABEL = "runnel-project";
const START_SECONDS = START_TIMEOUT_MS / 1000;
/** Longer than any script may run. */
const STOP_IDLE_MINUTES = 15;
/** A stopped sandbox counts against the account's disk quota, and an archived one does not. */
const ARCHIVE_STOPPED_MINUTES = 5;
const DELETE_STOPPED_MINUTES = 24 * 60;
/** For starting the sandbox and moving files. */
const SPARE_MINUTES = 10;

export interface LeaseTerms {
  daytona: Daytona;
  /** Stands for the project. Projects, and whole servers, can share one Daytona account. */
  owner: string;
  snapshot?: string;
}

const isGone = (error: unknown) => statusOf(error) === 404;

/** Gives a warning if it fails. Daytona's own timers then delete the sandbox. */
export async function discard(daytona: Daytona, sandbox: Sandbox | string): Promise<string | undefined> {
  try {
    await (typeof sandbox === "string" ? await daytona.get(sandbox) : sandbox).delete();
    return undefined;
  } catch (error) {
    if (isGone(error)) return undefined;
    const name = typeof sandbox === "string" ? sandbox : sandbox.id;
    const warning = `The Daytona sandbox ${name} could not be deleted, and is left to expire: ${messageOf(error)}`;
    logNotice(warning);
    return warning;
  }
}

export async function createSandbox({ daytona, owner, snapshot }: LeaseTerms, job: ScriptJob): Promise<Sandbox> {
  const name = `runnel-${randomUUID()}`;
  // These hold even if this server dies.
  const longestMs = job.limits.timeoutMs + (manifestOf(job) ? INSTALL_TIMEOUT_MS : 0);
  const expiry = job.container?.persist
    ? { autoArchiveInterval: ARCHIVE_STOPPED_MINUTES, autoDeleteInterval: DELETE_STOPPED_MINUTES }
    : { ephemeral: true, ttlMinutes: Math.ceil(longestMs / 60_000) + SPARE_MINUTES };
  try {
    return await daytona.create(
      { name, snapshot, labels: { [OWNER_LABEL]: owner }, autoStopInterval: STOP_IDLE_MINUTES, ...expiry },
      { timeout: START_SECONDS },
    );
  } catch (error) {
    // One that did not start, or whose answer was lost, exists all the same. One that was refused does not.
    const status = statusOf(error) ?? 500;
    if (status >= 500 || status === 408 || status === 429) await discard(daytona, name);
    throw error;
  }
}

/** Another project's sandbox looks the same as one that does not exist. */
export async function findSandbox({ daytona, owner }: LeaseTerms, id: string): Promise<Sandbox> {
  const sandbox = /^[\w-]{1,100}$/.test(id)
    ? await daytona.get(id).catch((error: unknown) => (isGone(error) ? undefined : Promise.reject(error)))
    : undefined;
  if (sandbox?.labels[OWNER_LABEL] === owner && !sandbox.state?.startsWith("destroy")) return sandbox;
  throw stepError(
    "config",
    `This project has no Daytona sandbox "${id.slice(0, 100)}". It may have expired, or the step that made it did not have Persist Sandbox on.`,
  );
}

export async function wake(sandbox: Sandbox): Promise<void> {
  if (sandbox.state === "stopping") await sandbox.waitUntilStopped(START_SECONDS);
  if (["stopped", "archived", "paused"].includes(sandbox.state ?? "")) await sandbox.start(START_SECONDS);
  else await sandbox.waitUntilStarted(START_SECONDS);
}
