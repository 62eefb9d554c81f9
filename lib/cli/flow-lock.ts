import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { z } from "zod";
import { flowText } from "@/lib/engine/flow-text";
import { stringifyJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import type { Flow } from "@/lib/flow/schema";
import { reread } from "@/lib/flow/text";
import { UsageError } from "./exit";
import { readJson } from "./read-file";
import { scriptPlaces, withPlainLineEnds } from "./scripts";
import { writeText } from "./write-file";

/**
 * For the id that a flow has on each server, its fingerprint when the file and that server last agreed.
 * That tells which side has changed since, and no address needs to be kept.
 */
const lockSchema = z.record(z.string(), z.string());
export type Lock = z.infer<typeof lockSchema>;

export const withoutExtension = (flowFile: string): string => flowFile.replace(/\.json$/i, "");
export const lockFileOf = (flowFile: string): string => `${withoutExtension(flowFile)}.lock`;

export async function readLock(flowFile: string): Promise<Lock> {
  const file = lockFileOf(flowFile);
  if (!existsSync(file)) return {};
  const { data } = lockSchema.safeParse(await readJson(file, DEFAULT_SIZE_LIMITS));
  if (!data) throw new UsageError(`${file} is not as runnel wrote it. Restore it, or delete it to start a new flow.`);
  return data;
}

/** What editors do to a source file as they save it does not count as a change. */
export function fingerprintOf(flow: Flow): string {
  const plain = structuredClone(flow);
  for (const { config } of scriptPlaces(plain))
    if (typeof config.code === "string") config.code = withPlainLineEnds(reread(config.code)).trimEnd();
  return createHash("sha256").update(flowText(plain)).digest("hex").slice(0, 32);
}

export const recordAgreement = async (flowFile: string, id: string, flow: Flow): Promise<void> =>
  writeText(
    lockFileOf(flowFile),
    `${stringifyJson({ ...(await readLock(flowFile)), [id]: fingerprintOf(flow) }, 2)}\n`,
  );
