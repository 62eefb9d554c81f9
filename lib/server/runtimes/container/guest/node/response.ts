import { parseMarked } from "@/lib/flow/json-integers";
import { defineHidden } from "@/lib/script/guest/web/define";
import { markBigIntegers } from "@/lib/script/values/big-integers";

/** Makes a response read as on the other runtimes. Node.js's own replaces bytes that are not UTF-8, and rounds integers. */
export function readExactly(response: Response): Response {
  const { arrayBuffer, clone } = Response.prototype;
  async function text() {
    const body = new Uint8Array(await arrayBuffer.call(response));
    // Most scripts read no response, and should not wait for the encodings' tables.
    const { readText } = await import("@/lib/script/values/response-text");
    return readText(body, response.headers.get("content-type"));
  }
  defineHidden(response, {
    text,
    json: async () => parseMarked(markBigIntegers(await text())),
    clone: () => readExactly(clone.call(response)),
  });
  return response;
}
