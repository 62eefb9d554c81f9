import type { z } from "zod";
import { formatPath, type Path } from "@/lib/flow/json";
import type { JsonLimits } from "@/lib/flow/limits";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { ApiError } from "@/lib/sdk";
import { parseJsonBody, requireText } from "./body-text";
import type { Exchange } from "./read-body";
import { INERT_HEADERS } from "./reply";

export const API_HEADERS = { ...INERT_HEADERS, "cache-control": "no-store" };

export function checked<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${formatPath(path as Path)}: ${message}` : message));
  throw new ApiError(400, "BAD_REQUEST", `The ${what} is not valid. ${faults.join(". ").slice(0, 2000)}.`);
}

/** JSON whatever its Content-Type says, as `curl -d` sends it. The Origin check is what keeps web forms out. */
export const parseAsJson = async (bytes: Buffer, { incoming }: Exchange, limits: JsonLimits) =>
  parseJsonBody(requireText(bytes, mediaTypeOf(incoming.headers["content-type"]).charset), limits);
