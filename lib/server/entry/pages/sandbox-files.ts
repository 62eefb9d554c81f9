import { getMimeType } from "hono/utils/mime";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { PACKAGE_ROOT } from "../../base/installation";
import { createAssetReader } from "../../runtimes/runner/assets";
import { authenticate } from "../../project/auth/authenticate";
import type { Exchange } from "../../base/http/read-body";
import type { Services } from "../services";
import { errorReply, INERT_HEADERS, type Reply } from "../../base/http/reply";

const HEADERS = { ...INERT_HEADERS, "cache-control": "private, no-cache" };

/** Answers /sandbox/PATH with the very files that runners are handed: interpreters, libraries and the operator's wheels. */
export function createSandboxFiles(services: Services) {
  const readAsset = createAssetReader({ root: PACKAGE_ROOT, wheelsDir: services.settings.wheelsDir });
  return async (path: string, exchange: Exchange): Promise<Reply> => {
    // The wheels may be a company's own code. The rest is Runnel's, and the same everywhere.
    if (path.startsWith("wheels/")) await authenticate(services, exchange);
    let body: Uint8Array<ArrayBuffer>;
    try {
      body = await readAsset(path);
    } catch (error) {
      return errorReply(new ApiError(404, "NOT_FOUND", messageOf(error)), HEADERS);
    }
    const etag = `"${Buffer.from(await crypto.subtle.digest("SHA-1", body)).toString("base64url")}"`;
    // A proxy that compresses marks the tag as weak.
    if (exchange.incoming.headers["if-none-match"]?.endsWith(etag))
      return { status: 304, headers: { ...HEADERS, etag } };
    const type = getMimeType(path) ?? "application/octet-stream";
    return { status: 200, headers: { ...HEADERS, etag, "content-type": type }, body };
  };
}
