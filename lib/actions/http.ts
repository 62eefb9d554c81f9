import { z } from "zod";
import { fileSchema, type FileContent } from "@/lib/flow/file";
import { defineAction } from "./define-action";
import { hostTargets } from "./grants";
import { targets } from "./targets";

export type HttpAnswer = {
  status: number;
  /** Names in lower case. */
  headers: [string, string][];
  body: Uint8Array;
  file?: FileContent;
  statusText?: string;
  url?: string;
  redirected?: boolean;
};

export type Refused = { refusal: string };

const SAFE_METHODS = ["GET", "HEAD", "OPTIONS"];
/** Other headers reach no output, and may hold credentials. */
const READ_BY_STEPS = ["content-type", "content-disposition", "retry-after"];

export const httpRequest = defineAction<HttpAnswer | Refused>()({
  name: "http.request",
  input: z.object({
    method: z.string(),
    url: z.string(),
    headers: z.record(z.string(), z.string()).default({}),
    body: z.union([z.string(), z.custom<Uint8Array>((body) => body instanceof Uint8Array)]).optional(),
    file: fileSchema.optional(),
    multipart: z.array(z.tuple([z.string(), z.union([z.string(), fileSchema])])).optional(),
    storesFile: z.boolean().optional(),
    redirect: z.enum(["follow", "manual", "error"]).optional(),
    timeoutMs: z.number().positive().optional(),
    connection: z.string().optional(),
    secrets: z.array(z.string()).default([]),
    /** A step's `redirect`, which unlike a script's is recorded. */
    stopsAtRedirect: z.boolean().optional(),
    /** Its `Link` header and its address lead to the next page. */
    isPage: z.boolean().optional(),
    /** The answer's headers become the step's output. */
    fullResponse: z.boolean().optional(),
  }),
  // A connection is bound to its own origin.
  touches: ({ url, connection, secrets }) => [
    ...(connection ? targets("connection", connection) : hostTargets(url)),
    ...targets("secret", ...secrets),
  ],
  changes: ({ method }) => !SAFE_METHODS.includes(method.toUpperCase()),
  deed: ({ method, url }) => `requests ${method} ${url}`,
  counts: "fetchCount",
  unrecorded: ["redirect", "timeoutMs", "secrets"],
  answersBytes: true,
  failed: (answer) => "refusal" in answer || answer.status >= 400,
  redact(answer, { fullResponse, isPage }, isScript) {
    if ("refusal" in answer || fullResponse) return answer;
    if (!isScript)
      return {
        ...answer,
        headers: answer.headers.filter(([name]) => READ_BY_STEPS.includes(name) || (isPage && name === "link")),
      };
    // A session's cookie is of no use to a replay.
    return {
      ...answer,
      headers: answer.headers.map(([name, value]) => [name, name === "set-cookie" ? "masked=" : value]),
    };
  },
  refused: (refusal) => ({ refusal }),
});
