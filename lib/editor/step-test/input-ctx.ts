import { fileValue } from "@/lib/flow/file";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS, formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { inputCtxSchema, type Flow, type InputCtx } from "@/lib/flow/schema";
import { decodeText } from "@/lib/flow/text";
import { sampleValues } from "@/lib/flow/form-sample";
import type { Client } from "@/lib/sdk";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { nearestName } from "../hints/nearest";

const REQUEST_FIELDS = ["method", "body", "headers", "query", "params", "rawBody", "user"];
const FIELDS = Object.keys(inputCtxSchema.shape);

/** JSON that may be an Input ctx with a slip in it, or a payload that has such fields of its own. */
export class UnclearCtxError extends Error {
  readonly fix: { label: string; value: { input: Json } };

  constructor(message: string, given: Json) {
    super(message);
    this.fix = { label: "Use it all as input", value: { input: given } };
  }
}

function faultOf(given: JsonObject): string | undefined {
  const unknown = Object.keys(given).find((key) => !FIELDS.includes(key));
  if (unknown !== undefined) {
    const nearest = nearestName(unknown, FIELDS);
    const advice = nearest ? `The nearest is "${nearest}"` : `Its fields are ${FIELDS.join(", ")}`;
    return `An Input ctx has no field ${JSON.stringify(unknown.slice(0, 100))}. ${advice}`;
  }
  const [issue] = inputCtxSchema.safeParse(given).error?.issues ?? [];
  return issue && `${issue.message} at ${issue.path.join(".")}`;
}

/** An object of the Input ctx's own fields is taken as it is. Anything else is a payload, and becomes `input`. */
export function interpretCtx(given: Json): InputCtx {
  if (!isJsonObject(given)) return { input: given };
  const fault = faultOf(given);
  const isMeant = Object.keys(given).some((key) => /^(input|last[ _-]?output)$/i.test(key));
  if (fault && isMeant) throw new UnclearCtxError(fault, given);
  // Many payloads have an `event` or a `state` of their own.
  const isRequest = !isJsonObject(given.event) || Object.keys(given.event).every((key) => REQUEST_FIELDS.includes(key));
  return isMeant || (!fault && isRequest) ? (given as InputCtx) : { input: given };
}

/**
 * A form gets the file in its first file field. Otherwise a JSON file is read as typed text is, and any other arrives as a
 * webhook's upload would, under `file`.
 */
export async function readInputFile(
  file: File,
  flow: Flow,
  ctx: InputCtx,
  api: Pick<Client, "files">,
): Promise<InputCtx> {
  const { type, files, fields } = triggerConfigOf(flow);
  const store = () => api.files.upload(file, file.name);
  const field = type === "form" && fields.find((one) => one.type === "file");
  if (field)
    return {
      input: { ...sampleValues(fields), ...(isJsonObject(ctx.input) && ctx.input), [field.name]: await store() },
    };
  // An inline file travels with each save of the flow.
  const isStored = type === "webhook" ? files === "stored" : file.size > MEGABYTE;
  if (isStored && !/\.json$/i.test(file.name)) return { input: { file: await store() } };
  const { requestBytes } = DEFAULT_SIZE_LIMITS;
  if (file.size > requestBytes) throw new Error(`The file is larger than the limit of ${formatBytes(requestBytes)}.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!/\.json$/i.test(file.name)) return { input: { file: fileValue(file.name, file.type, bytes) } };
  const text = decodeText(bytes);
  if (text === undefined) throw new Error("The file is not UTF-8 text. Save it as that.");
  return interpretCtx(parseJson(text));
}
