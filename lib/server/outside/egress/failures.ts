import { messageOf, StepError, stepError } from "@/lib/flow/step-error";
import { Refusal } from "@/lib/actions/network-access";

const CAUSES: [code: RegExp, words: string][] = [
  [/^(ENOTFOUND|EAI_AGAIN)$/, "its name could not be resolved"],
  [/^ECONNREFUSED$/, "the connection was refused"],
  [/^(ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/, "connecting timed out"],
  [
    /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/,
    "the connection was closed before the response was complete",
  ],
  [/^(EHOSTUNREACH|ENETUNREACH)$/, "there is no route to it"],
  [/^ERR_SSL_WRONG_VERSION_NUMBER$/, "it does not speak HTTPS on that port"],
];

/** `fetch` says only "fetch failed", and keeps the real fault in `cause`. */
function rootCause(thrown: unknown): unknown {
  if (thrown instanceof AggregateError) return rootCause(thrown.errors[0]);
  return thrown instanceof Error && thrown.cause ? rootCause(thrown.cause) : thrown;
}

/** Names the host and the cause. It leaves out the rest of the URL, which can hold a secret. */
export function explainFailure(thrown: unknown, url: URL): Refusal | StepError {
  const cause = rootCause(thrown);
  if (cause instanceof Refusal || cause instanceof StepError) return cause;
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  const words = CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? messageOf(cause).replace(/\.$/, "");
  return stepError("network", `The request to ${url.host} failed: ${words}.`);
}
