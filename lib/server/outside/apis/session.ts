import { Refusal } from "@/lib/actions/network-access";
import { hostsOf } from "@/lib/actions/targets";
import type { App } from "@/lib/apps";
import type { FileValue } from "@/lib/flow/file";
import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { headerText } from "@/lib/flow/text";
import type { HttpResponse } from "@/lib/host";
import { readFile } from "@/lib/host/files";
import { joinPairs, pairsOf } from "@/lib/openapi/serialise";
import { assertSucceeded, readBody } from "@/lib/steps/http/response";
import type { Outbound } from "../egress/send";
import type { Performance } from "../performer";
import { asJson, type Content } from "./body";

const MAX_TIMEOUT_MS = 600_000;

export interface Sending extends Pick<Outbound, "beforeBase"> {
  /** A field that is `undefined` is left out. */
  query?: Record<string, Json | undefined>;
  headers?: Record<string, string>;
  json?: Json | Record<string, unknown>;
  content?: Content;
}

function withQuery(url: string, query: Sending["query"] = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value = null]) =>
    pairsOf(name, value, { style: "form", explode: true }),
  );
  return pairs.length > 0 ? `${url}${url.includes("?") ? "&" : "?"}${joinPairs(pairs)}` : url;
}

/** The requests of one call. */
export function openSession(
  { connection, timeoutMs = 30_000 }: { connection: string; timeoutMs?: number },
  app: App | undefined,
  { world, caller, signal, key }: Performance,
) {
  const { limits } = world.egress;
  const limitMs = Math.ceil(Math.min(timeoutMs, MAX_TIMEOUT_MS));
  const totals = { requests: 0, bytesIn: 0, bytesOut: 0 };
  let last: HttpResponse | undefined;

  /** Resolves for any status. */
  async function exchange(method: string, url: string, sending: Sending = {}): Promise<HttpResponse> {
    const content = sending.content ?? (sending.json === undefined ? undefined : asJson(sending.json as Json));
    const headers = {
      "idempotency-key": `${key()}${totals.requests++ > 0 ? `.${totals.requests}` : ""}`,
      ...(content && { "content-type": content.type }),
      ...sending.headers,
      ...app?.headers,
    };
    const request = {
      method,
      url: withQuery(url, sending.query),
      headers: Object.entries(headers),
      body: content?.data,
    };
    // A script's redirects stay within its grant.
    const access = caller.script ? hostsOf(caller.reach) : "on";
    const deadline = AbortSignal.timeout(limitMs);
    last = undefined;
    try {
      const outbound = { ...request, connection, access, keepsPostWhenMoved: true, beforeBase: sending.beforeBase };
      const { status, headers, body } = await world.egress.send(outbound, AbortSignal.any([signal, deadline]));
      if ((totals.bytesIn += body.length) > 2 * limits.responseBytes)
        throw stepError(
          "size",
          `The answers come to more than ${formatBytes(2 * limits.responseBytes)}. Ask for less.`,
        );
      return (last = {
        status,
        body,
        headers: Object.fromEntries([...headers].map(([name, value]) => [name, headerText(value)])),
      });
    } catch (error) {
      if (deadline.aborted && !signal.aborted)
        throw stepError("timeout", `The connection "${connection}" did not finish answering within ${limitMs} ms.`);
      throw error instanceof Refusal ? stepError("network", error.message) : error;
    }
  }

  function unwrap(body: Json, status: number): Json {
    if (!app?.envelope) return body;
    const { ok, error, result } = app.envelope;
    if (valueAt(body, [ok]) === true) return result ? (valueAt(body, [result]) ?? null) : body;
    const { [ok]: _, [error]: cause = body, ...details } = Object(body) as JsonObject;
    const more = typeof body === "object" && Object.keys(details).length > 0 ? ` ${jsonToText(details)}` : "";
    throw stepError("http", `${app.name} refused the request: ${(jsonToText(cause) + more).slice(0, 300)}`, { status });
  }

  return {
    signal,
    exchange,
    last: () => last,
    /** Gives the answer's body, and throws for one that means failure. `Reply` is what the service describes. */
    async send<Reply = Json>(method: string, url: string, sending?: Sending): Promise<Reply> {
      const response = await exchange(method, url, sending);
      assertSucceeded(response);
      return unwrap(await readBody(response, limits), response.status) as Reply;
    },
    /** A call's files are held in memory together, so they share one limit. */
    async readFile(file: FileValue): Promise<Uint8Array> {
      const bytes = await readFile(world.files, file, limits.requestBytes - totals.bytesOut);
      totals.bytesOut += bytes.length;
      return bytes;
    },
  };
}

export type Session = ReturnType<typeof openSession>;
