// A script's HTTP request as a bridge call, on every runtime.
import type { Content, GuestHost } from "../host";

export interface HttpRequest {
  url: string;
  method: string;
  headers: Iterable<[string, string]>;
  redirect: RequestRedirect;
  signal?: AbortSignal | null;
}

export interface HttpAnswer {
  status: number;
  statusText: string;
  url: string;
  redirected: boolean;
  headers: [string, string][];
  content?: Content;
  /** Why the request was never sent. */
  refusal?: string;
}

/** What a script gets for a request that the rules refuse. */
export const refusalAnswer = (url: string, message: string): HttpAnswer => ({
  status: 403,
  statusText: "Forbidden",
  url,
  redirected: false,
  headers: [["content-type", "text/plain; charset=utf-8"]],
  content: message,
  refusal: message,
});

/** Settles as the call does, unless the signal aborts first. */
function abortable<Value>(
  call: Promise<Value>,
  signal: AbortSignal | null | undefined,
  onAbort: () => void,
): Promise<Value> {
  if (!signal) return call;
  return new Promise((resolve, reject) => {
    function abort() {
      onAbort();
      reject(signal?.reason);
    }
    signal.addEventListener("abort", abort);
    void call.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

let lastId = 0;

/** `failure` is made by the caller while the script's own line is on the stack. */
export async function sendRequest(
  host: Pick<GuestHost, "call">,
  { url, method, headers, redirect, signal }: HttpRequest,
  body: Content | undefined,
  failure: Error,
  connection?: string,
): Promise<HttpAnswer> {
  const abortId = signal ? ++lastId : undefined;
  const input = { url, method, headers: Object.fromEntries(headers), redirect, connection, abortId };
  const call = host
    .call("http.request", input, { content: body })
    .catch((error: Error) => Promise.reject(Object.assign(failure, { message: `fetch failed: ${error.message}` })));
  const { value, content } = await abortable(call, signal, () => void host.call("abort", { abortId }));
  const answer = value as unknown as HttpAnswer;
  return answer.refusal === undefined ? { ...answer, content } : refusalAnswer(url, answer.refusal);
}
