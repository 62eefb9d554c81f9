// The entry of the `formats` bundle.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import type { Json } from "@/lib/flow/json";
import type { Answer, LoadPart, Request } from "./job";
import { read } from "./read";
import { refusalOf } from "./refuse";
import { write } from "./write";

export async function answer(request: Request, content: Json, load: LoadPart): Promise<Answer> {
  try {
    if ("write" in request) return { value: toBase64(await write(content, request.write, load)), facts: [] };
    return await read(request.isText ? String(content) : fromBase64(String(content)), request.read, load);
  } catch (error) {
    const refusal = refusalOf(error);
    if (!refusal) throw error;
    return { refusal };
  }
}
