import { z } from "zod";
import { fileValue } from "@/lib/flow/file";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS, formatBytes } from "@/lib/flow/limits";
import { inputCtxSchema, type InputCtx } from "@/lib/flow/schema";
import { decodeText } from "@/lib/flow/text";

const REQUEST_FIELDS = ["method", "body", "headers", "query", "params", "rawBody"];

/** An object of the Input ctx's own fields is taken as it is. Anything else is a payload, and becomes `input`. */
export function interpretCtx(given: Json): InputCtx {
  if (!isJsonObject(given) || !Object.keys(given).every((key) => Object.hasOwn(inputCtxSchema.shape, key)))
    return { input: given };
  const { error } = inputCtxSchema.safeParse(given);
  const hasInput = Object.hasOwn(given, "input");
  if (error && hasInput)
    throw new Error(
      z
        .prettifyError(error)
        .replace(/✖ /g, "")
        .replace(/\s*→\s*/g, " "),
    );
  // Many payloads have an `event` or a `state` of their own.
  const isRequest = !isJsonObject(given.event) || Object.keys(given.event).every((key) => REQUEST_FIELDS.includes(key));
  return hasInput || (!error && isRequest) ? (given as InputCtx) : { input: given };
}

/** A JSON file is read as typed text is. Any other arrives as a webhook's upload would, under `file`. */
export async function readInputFile(file: File): Promise<InputCtx> {
  const { requestBytes } = DEFAULT_SIZE_LIMITS;
  if (file.size > requestBytes) throw new Error(`The file is larger than the limit of ${formatBytes(requestBytes)}.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!/\.json$/i.test(file.name)) return { input: { file: fileValue(file.name, file.type, bytes) } };
  const text = decodeText(bytes);
  if (text === undefined) throw new Error("The file is not UTF-8 text. Save it as that.");
  return interpretCtx(parseJson(text));
}
