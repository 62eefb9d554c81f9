import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Json } from "@/lib/flow/json";
import { JsonTextError, parseJson } from "@/lib/flow/json-text";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import { messageOf } from "@/lib/flow/step-error";
import { decodeText } from "@/lib/flow/text";
import { UsageError } from "./exit";

async function readUpTo(source: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`it is larger than the limit of ${formatBytes(maxBytes)}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function causeOf(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

const nameOf = (file: string) => (file === "-" ? "Standard input" : file);

/** Reads a text file, or standard input for `-`. Throws a `UsageError` that names the file and the cause. */
export async function readText(file: string, maxBytes: number): Promise<string> {
  try {
    const text = decodeText(await readUpTo(file === "-" ? process.stdin : createReadStream(file), maxBytes));
    if (text === undefined) throw new Error("it is not UTF-8 text, so save it as that");
    return text;
  } catch (error) {
    throw new UsageError(`${nameOf(file)} cannot be read: ${causeOf(error)}.`);
  }
}

export async function readJson(file: string, limits: SizeLimits): Promise<Json> {
  const text = await readText(file, limits.requestBytes);
  if (!/\S/.test(text)) throw new UsageError(`${nameOf(file)} cannot be read: it is empty.`);
  try {
    return parseJson(text, limits.jsonDepth);
  } catch (error) {
    const isSyntax = error instanceof JsonTextError && error.reason === "syntax";
    throw new UsageError(`${nameOf(file)} ${isSyntax ? "is not valid JSON" : "cannot be read"}: ${causeOf(error)}.`);
  }
}
