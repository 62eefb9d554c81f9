import { Readable } from "node:stream";
import { text as readText } from "node:stream/consumers";
import { Headers } from "undici";
import { portOfUrl } from "@/lib/actions/host-patterns";
import { ANY } from "@/lib/actions/targets";
import type { HttpRequest, HttpResponse } from "@/lib/host";
import type { JsonLimits } from "@/lib/flow/limits";
import { StepError, stepError, toFailure } from "@/lib/flow/step-error";
import type { Egress } from "../egress";
import type { Inbound, Outbound } from "../egress/send";
import { keysIn } from "../../project/secrets/key-shapes";
import type { Mask } from "../../project/secrets/mask";
import { explainFailure } from "../egress/failures";
import type { StreamedResponse } from "../performer";
import { isEventStream, piecesOf } from "./read-stream";
import { createSent } from "./sent";
import type { Vault } from "./vault";
import { urlWithin } from "./url-within";

const ONE_ORIGIN = /^((proxy-)?authorization|cookie|content-.*)$/;

const maskHeaders = (mask: Mask, headers: Iterable<[string, string]>) =>
  [...headers].map(([name, value]): [string, string] => [name, mask.text(value, name)]);

/** One run's use of its project's secrets: it sends them only where they may go, and masks them in what comes back. */
export function createRunSecrets(vault: Vault, projectId: string, egress: Egress, limits: JsonLimits) {
  const sent = createSent();
  const maskFor = (status: number) => sent.mask(status < 400 ? "answer" : "refusal");

  async function send(request: HttpRequest, signal: AbortSignal, mayRenew: boolean): Promise<HttpResponse> {
    const keyring = await vault.keyring(projectId);
    const access =
      request.connection === undefined ? undefined : await vault.authorise(projectId, request.connection, signal);
    const whole = access ? { ...request, url: urlWithin(access, request) } : request;
    const named = request.secrets.flatMap((name) => keysIn(keyring.secret(name)));
    sent.add(
      [...named, ...(access?.credentials ?? [])],
      {
        ...whole,
        headers: { ...whole.headers, ...access?.headers },
      },
      access?.inPath,
    );
    // A secret's own hosts say where its header may be redirected to.
    const withSecrets = Object.fromEntries(
      Object.entries(request.headers).filter(
        ([name, value]) => !ONE_ORIGIN.test(name) && request.secrets.some((one) => value.includes(keyring.secret(one))),
      ),
    );
    const isElsewhere = (url: URL) => url.origin !== URL.parse(whole.url)?.origin;
    let previous: URL | undefined;
    const response = await egress.http(whole, signal, (url) => {
      for (const name of request.secrets) {
        keyring.assertMaySend(name, url, previous && "A redirect");
        if (previous?.protocol === "https:" && url.protocol === "http:")
          throw stepError("network", `A redirect would send the secret "${name}" without encryption.`);
      }
      previous = url;
      return {
        ...(isElsewhere(url) && withSecrets),
        ...(access && url.origin === new URL(access.baseUrl).origin && access.headers),
      };
    });
    await access?.onStatus?.(response.status);
    if (response.status !== 401 || !mayRenew || !access?.expire) return response;
    access.expire();
    return send(request, signal, false);
  }

  /** The script may reach the connection's origin, and be redirected from there as far as its own grant goes. */
  async function sendThrough(name: string, request: Outbound, signal: AbortSignal, mayRenew = true): Promise<Inbound> {
    const access = await vault.authorise(projectId, name, signal);
    const base = new URL(access.baseUrl);
    if (request.beforeBase) base.pathname = request.beforeBase + base.pathname;
    const url = urlWithin({ ...access, baseUrl: base.href }, request);
    sent.add(access.credentials, { url, headers: access.headers }, access.inPath);
    const granted = request.access === "on" ? [ANY] : request.access === "off" ? [] : request.access.allowedHostnames;
    const response = await egress.send(
      {
        ...request,
        url,
        access: { allowedHostnames: [`${base.hostname}:${portOfUrl(base)}`, ...granted] },
        beforeHop: (hop) => (hop.origin === base.origin ? access.headers : undefined),
      },
      signal,
    );
    await access.onStatus?.(response.status);
    if (response.status !== 401 || !mayRenew || !access.expire) return response;
    access.expire();
    return sendThrough(name, request, signal, false);
  }

  async function stream(request: HttpRequest, signal: AbortSignal, mayRenew = true): Promise<StreamedResponse> {
    const access = await vault.authorise(projectId, request.connection ?? "", signal);
    const url = new URL(urlWithin(access, request));
    const headers = { ...request.headers, ...access.headers };
    sent.add(access.credentials, { url: url.href, headers }, access.inPath);
    const deadline = AbortSignal.timeout(request.timeoutMs);
    function fail(error: unknown): never {
      if (deadline.aborted)
        throw stepError("timeout", `${url.host} did not finish answering within ${request.timeoutMs} ms.`);
      throw stepError("network", sent.mask("refusal").text(explainFailure(error, url).message));
    }
    const answer = await egress
      .post(url, Object.entries(headers), request.body ?? "", AbortSignal.any([signal, deadline]))
      .catch(fail);
    const { status } = answer;
    const isMoved = status >= 300 && status < 400;
    if (isMoved || (status === 401 && mayRenew && access.expire)) {
      await answer.body?.cancel();
      // The rules for redirects are those of a whole request.
      if (isMoved) return http(request, signal);
      access.expire?.();
      return stream(request, signal, false);
    }
    const mask = maskFor(status);
    async function* masked() {
      try {
        for await (const piece of piecesOf(answer, egress.limits.responseBytes)) yield mask.text(piece);
      } catch (error) {
        fail(error);
      }
    }
    const head = { status, headers: Object.fromEntries(maskHeaders(mask, answer.headers)) };
    if (status >= 400 || !isEventStream(answer)) return { ...head, body: Buffer.from(await readText(masked())) };
    return { ...head, body: Buffer.alloc(0), lines: Readable.toWeb(Readable.from(masked())) as ReadableStream<string> };
  }

  async function http(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    try {
      const { status, url, headers, body, file } = await send(request, signal, true);
      const mask = maskFor(status);
      return {
        status,
        ...(url !== undefined && { url: mask.text(url) }),
        ...(file && { file }),
        headers: Object.fromEntries(maskHeaders(mask, Object.entries(headers))),
        body: mask.bytes(Buffer.from(body.buffer, body.byteOffset, body.length), limits),
      };
    } catch (error) {
      signal.throwIfAborted();
      const failure = toFailure(error);
      throw new StepError({ ...failure, message: sent.mask("refusal").text(failure.message) });
    }
  }

  return {
    http,
    stream,
    secret: async (name: string): Promise<string> => (await vault.keyring(projectId)).secret(name),

    /** A script's `fetch`. Even one that carries no credential may be answered with one that this run sent earlier. */
    send: (async (request, signal) => {
      const { headers, body, url, ...response } = await (request.connection
        ? sendThrough(request.connection, request, signal)
        : egress.send(request, signal));
      const mask = maskFor(response.status);
      return {
        ...response,
        statusText: mask.text(response.statusText),
        // A connection's base URL may hold a key too short to be told from data.
        url: mask.text(request.connection && !response.redirected ? request.url : url),
        headers: new Headers(maskHeaders(mask, headers)),
        body: mask.bytes(body, limits),
      };
    }) satisfies Egress["send"],
  };
}
