import type { Response } from "undici";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";

export const isEventStream = ({ headers }: Response): boolean =>
  /^text\/event-stream/i.test(headers.get("content-type") ?? "");

/** An event stream in whole lines, so that no credential is split between two pieces. Any other answer is one piece. */
export async function* piecesOf(answer: Response, maxBytes: number): AsyncGenerator<string> {
  const isStream = isEventStream(answer);
  const decoder = new TextDecoder();
  let held = "";
  let size = 0;
  for await (const chunk of answer.body ?? []) {
    if ((size += chunk.length) > maxBytes)
      throw stepError("size", `The model's answer is larger than the limit of ${formatBytes(maxBytes)}.`);
    const text = decoder.decode(chunk, { stream: true });
    const end = isStream ? text.lastIndexOf("\n") + 1 : 0;
    if (end > 0) yield held + text.slice(0, end);
    held = (end > 0 ? "" : held) + text.slice(end);
  }
  yield held + decoder.decode();
}
