import { z } from "zod";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS, formatBytes } from "@/lib/flow/limits";
import { inputCtxSchema, type InputCtx } from "@/lib/flow/schema";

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
  if (/\.json$/i.test(file.name)) return interpretCtx(parseJson(await file.text()));
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const contentType = file.type || "application/octet-stream";
  const base64 = url.split(",")[1] ?? "";
  return { input: { file: { filename: file.name, contentType, size: file.size, base64 } } };
}
