import { existsSync, statSync } from "node:fs";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Client, FlowSummary, SavedFlow } from "@/lib/sdk";
import { connect } from "./connect";
import { EXIT, UsageError } from "./exit";
import { jsonFilesIn, readFlowFile } from "./flow-file";
import { fingerprintOf, readLock, recordAgreement } from "./flow-lock";
import { newFlowFile, writeFlowFile } from "./write-flow";

export interface PullFlags {
  dir: string;
  server?: string;
  force?: boolean;
}

interface Known {
  file: string;
  agreed: string;
}

async function listFlows(client: Client, cursor?: string): Promise<FlowSummary[]> {
  const { data, nextCursor } = await client.flows.list({ limit: 1000, cursor });
  return nextCursor ? [...data, ...(await listFlows(client, nextCursor))] : data;
}

const asTyped = (name: string) => name.normalize("NFKC").trim().toLowerCase();

function chooseFlow(flows: FlowSummary[], wanted: string): FlowSummary {
  const [found, ...others] = flows.filter(({ id, name }) => [id, name].map(asTyped).includes(asTyped(wanted)));
  if (!found) throw new UsageError(`The project has no flow with the name or id "${wanted}".`);
  if (others.length === 0) return found;
  const ids = [found, ...others].map(({ id }) => id).join(", ");
  throw new UsageError(`Several flows are named "${wanted}". Give one of their ids: ${ids}.`);
}

/** By each id in the folder's lock files. */
async function knownFlows(folder: string): Promise<Map<string, Known>> {
  const known = new Map<string, Known>();
  if (!existsSync(folder)) return known;
  if (!statSync(folder).isDirectory()) throw new UsageError(`--dir takes a folder, and ${folder} is a file.`);
  for (const file of await jsonFilesIn(folder))
    for (const [id, agreed] of Object.entries(await readLock(file))) known.set(id, { file, agreed });
  return known;
}

async function write(file: string, { id, flow, revision }: SavedFlow): Promise<void> {
  await writeFlowFile(file, flow);
  await recordAgreement(file, id, flow);
  console.log(`${file} is now revision ${revision} of "${flow.name}".`);
}

async function update({ file, agreed }: Known, saved: SavedFlow, limits: SizeLimits): Promise<void> {
  // A file that cannot be read is somebody's unfinished change.
  const here = await readFlowFile(file, limits).then(fingerprintOf, () => undefined);
  const there = fingerprintOf(saved.flow);
  if (here === there) {
    await recordAgreement(file, saved.id, saved.flow);
    console.log(`${file} is up to date.`);
  } else if (here === agreed) await write(file, saved);
  else if (there === agreed) console.log(`${file} has changes to push, and the server has nothing newer.`);
  else {
    console.error(
      `${file} was not pulled: it has changed both here and on the server. Both are as they were. ` +
        "Commit your changes, then pull with --force and merge the difference.",
    );
    process.exitCode = EXIT.failed;
  }
}

export async function pull(wanted: string[], flags: PullFlags): Promise<void> {
  const client = await connect(flags);
  const [{ limits }, all, known] = await Promise.all([client.info(), listFlows(client), knownFlows(flags.dir)]);
  if (all.length === 0 && wanted.length === 0) console.log("The project has no flows.");
  for (const { id } of new Set(wanted.length > 0 ? wanted.map((one) => chooseFlow(all, one)) : all)) {
    const saved = await client.flows.get(id);
    const local = known.get(id);
    if (local && !flags.force) await update(local, saved, limits);
    else await write(local?.file ?? (await newFlowFile(flags.dir, saved.name)), saved);
  }
}
