import { fromUint8Array, toUint8Array } from "js-base64";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS, formatBytes } from "@/lib/flow/limits";
import { FORMATS_JOB, MAX_FILE_BYTES } from "@/lib/formats/job";
import type { Answer, Reading, ReadSettings, Request, WriteFormat } from "@/lib/formats/job";
import { toScriptResult } from "@/lib/sandbox/script-result";
import { Lane } from "./lane";

async function ask(request: Request, content: Json, signal = new AbortController().signal): Promise<Reading> {
  const lane = new Lane("formats");
  const limits = { ...DEFAULT_SIZE_LIMITS, ...FORMATS_JOB.limits };
  const job = { ...FORMATS_JOB, namesJson: stringifyJson({ request, content }), tools: [], limits };
  try {
    const { outcome, ...seen } = await lane.run(job, new Map(), signal, () => Promise.reject(new Error("No calls")));
    const { value, error } = await toScriptResult(outcome, seen, limits);
    if (error) throw new Error(error.message);
    const answer = value as Answer;
    if ("refusal" in answer) throw new Error(answer.refusal.message);
    return answer;
  } finally {
    lane.dispose();
  }
}

export type TableSettings = Pick<ReadSettings, "sheet" | "headerRow" | "delimiter" | "encoding">;

/** As a Read file step would, for a page that has no flow. */
export async function readInSandbox(file: File, settings: TableSettings, signal: AbortSignal): Promise<Reading> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`It is larger than the limit of ${formatBytes(MAX_FILE_BYTES)}.`);
  const { jsonDepth, jsonValues } = DEFAULT_SIZE_LIMITS;
  const read = { ...settings, filename: file.name, contentType: file.type, select: {}, jsonDepth, jsonValues };
  const content = fromUint8Array(new Uint8Array(await file.arrayBuffer()));
  return ask({ read: { ...read, format: "auto" }, isText: false }, content, signal);
}

/** As a Write file step would. */
export async function writeInSandbox(rows: Json, format: WriteFormat): Promise<Uint8Array<ArrayBuffer>> {
  const { value } = await ask({ write: { format, delimiter: "," } }, rows);
  return toUint8Array(String(value)) as Uint8Array<ArrayBuffer>;
}
