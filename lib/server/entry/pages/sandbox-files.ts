import { getMimeType } from "hono/utils/mime";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { PACKAGE_ROOT } from "../../base/installation";
import { createAssetReader } from "../../runtimes/runner/assets";
import { errorReply, INERT_HEADERS, type Reply } from "../../base/http/reply";

// These files hold no secret, and the preview's frame, whose origin is opaque, may read them.
const HEADERS = { ...INERT_HEADERS, "access-control-allow-origin": "*", "cache-control": "no-cache" };

/** Answers /sandbox/PATH with the very files that runners are handed: interpreters, libraries and the operator's wheels. */
export function createSandboxFiles(wheelsDir: string) {
  const readAsset = createAssetReader({ root: PACKAGE_ROOT, wheelsDir });
  return async (path: string, cachedEtag: string | undefined): Promise<Reply> => {
    let body: Uint8Array<ArrayBuffer>;
    try {
      body = await readAsset(path);
    } catch (error) {
      return errorReply(new ApiError(404, "NOT_FOUND", messageOf(error)), HEADERS);
    }
    const etag = `"${Buffer.from(await crypto.subtle.digest("SHA-1", body)).toString("base64url")}"`;
    // A proxy that compresses marks the tag as weak.
    if (cachedEtag?.endsWith(etag)) return { status: 304, headers: { ...HEADERS, etag } };
    const type = getMimeType(path) ?? "application/octet-stream";
    return { status: 200, headers: { ...HEADERS, etag, "content-type": type }, body };
  };
}
