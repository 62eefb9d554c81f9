import { validateFlow } from "@/lib/engine/validate";
import type { Flow } from "@/lib/flow/schema";
import { ApiError, type Client, type FlowSummary, type SavedFlow } from "@/lib/sdk";
import { connect } from "./connect";
import { EXIT, UsageError } from "./exit";
import { findFlowFiles, readFlowFile } from "./flow-file";
import { fingerprintOf, lockFileOf, readLock, recordAgreement, type Lock } from "./flow-lock";
import { printProblems } from "./validate";

export interface PushFlags {
  server?: string;
  force?: boolean;
  publish?: boolean;
  skipTests?: boolean;
}

interface Local {
  file: string;
  flow: Flow;
  lock: Lock;
}

/** A file that is copied along with its lock would overwrite the flow that it was copied from. */
function refuseTwins(locals: Local[]): void {
  const owners = new Map<string, string>();
  for (const { file, lock } of locals) {
    for (const id of Object.keys(lock)) {
      const twin = owners.get(id);
      if (twin)
        throw new UsageError(
          `${twin} and ${file} stand for the same flow. Delete the lock file of the copy, such as ${lockFileOf(file)}.`,
        );
      owners.set(id, file);
    }
  }
}

async function findSaved(client: Client, lock: Lock): Promise<SavedFlow | undefined> {
  for (const id of Object.keys(lock)) {
    try {
      return await client.flows.get(id);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }
}

async function upload(client: Client, { file, flow, lock }: Local, force?: boolean): Promise<[FlowSummary, string]> {
  const saved = await findSaved(client, lock);
  if (!saved) return [await client.flows.create(flow), "was created"];
  const { id, revision } = saved;
  const there = fingerprintOf(saved.flow);
  if (there === fingerprintOf(flow)) return [saved, "is up to date"];
  if (there === lock[id] || force) return [await client.flows.save(id, { flow, revision, echo: false }), "was saved"];
  const advice =
    fingerprintOf(flow) === lock[id]
      ? `${file} has no changes of its own, so pull it.`
      : "Commit your changes, pull with --force and merge the difference, or replace the server's with push --force.";
  throw new ApiError(
    409,
    "STALE_REVISION",
    `Not pushed, as the server has a newer version (revision ${revision}). Both are as they were. ${advice}`,
  );
}

async function pushOne(client: Client, local: Local, flags: PushFlags): Promise<void> {
  const { file, flow } = local;
  const [{ id, revision, published, hasUnpublishedChanges, waiting }, outcome] = await upload(
    client,
    local,
    flags.force,
  );
  console.log(`${file}: "${flow.name}" ${outcome}, as revision ${revision} of ${id}.`);
  await recordAgreement(file, id, flow);
  if (!flags.publish) return printProblems(file, validateFlow(flow), console.error);
  if (published && !hasUnpublishedChanges && waiting.length === 0)
    return console.log(`${file}: It is already published, as version ${published.version}.`);
  const { version, webhookPath } = await client.flows.publish(id, { revision, skipTests: flags.skipTests });
  console.log(`${file}: It is published, as version ${version}${webhookPath ? ` at ${webhookPath}` : ""}.`);
}

export async function push(paths: string[], flags: PushFlags): Promise<void> {
  if (paths.includes("-")) throw new UsageError("push takes files, as it keeps a lock file beside each.");
  const client = await connect(flags);
  const { limits } = await client.info();
  // All are read first, so that a broken file stops the push before anything has changed.
  const locals: Local[] = [];
  for (const file of await findFlowFiles(paths))
    locals.push({ file, flow: await readFlowFile(file, limits), lock: await readLock(file) });
  refuseTwins(locals);

  for (const local of locals) {
    await pushOne(client, local, flags).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      console.error(`${local.file}: ${error.message}`);
      process.exitCode = EXIT.failed;
    });
  }
}
