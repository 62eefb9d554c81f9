import type { Json } from "@/lib/flow/json";
import { JsonTextError, parseJson } from "@/lib/flow/json-text";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import { decodeText } from "@/lib/flow/text";

/** Reads a chosen file as JSON, or throws the reason why not. Whether it is a flow is for the server to say. */
export async function readFlowFile(file: Blob, limits: SizeLimits): Promise<Json> {
  if (file.size > limits.requestBytes)
    throw new Error(`It is larger than the limit of ${formatBytes(limits.requestBytes)}.`);
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (text === undefined) throw new Error("It is not UTF-8 text. A flow file is JSON, saved as UTF-8.");
  if (!/\S/.test(text)) throw new Error("It is empty.");
  try {
    return parseJson(text, limits.jsonDepth);
  } catch (error) {
    if (!(error instanceof JsonTextError) || error.reason !== "syntax") throw error;
    throw new Error(`It is not valid JSON: ${error.message}.`, { cause: error });
  }
}

export const flowFileName = (name: string): string =>
  `${
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 80) ?? "flow"
  }.json`;
