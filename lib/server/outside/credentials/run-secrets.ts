import { Headers } from "undici";
import type { Host, HttpRequest } from "@/lib/host";
import type { RunInfo } from "@/lib/flow/run-info";
import { StepError, stepError, toFailure } from "@/lib/flow/step-error";
import type { ScriptResult } from "@/lib/script/job";
import type { Egress } from "../egress";
import { createMask, NO_MASK, type Mask } from "../../project/secrets/mask";
import type { Authorisation, Vault } from "./vault";

/** A relative URL goes on from the base URL's path, and keeps its query. */
function urlWithin({ baseUrl }: Authorisation, { url, connection }: HttpRequest): string {
  const base = new URL(baseUrl);
  if (/^https?:\/\//i.test(url)) {
    if (URL.canParse(url) && new URL(url).origin === base.origin) return url;
    throw stepError("config", `The connection "${connection}" is for ${base.origin}, and this URL leads elsewhere.`);
  }
  const [, path = "", query = ""] = /^\/*([^?]*)\??(.*)$/s.exec(url) ?? [];
  if (path) base.pathname = `${base.pathname.replace(/\/$/, "")}/${path}`;
  base.search = [base.search.slice(1), query].filter(Boolean).join("&");
  return base.href;
}

const maskHeaders = (mask: Mask, headers: Iterable<[string, string]>) =>
  [...headers].map(([name, value]): [string, string] => [mask.text(name), mask.text(value)]);

/** One run's use of its project's secrets: it sends them only where they may go, and masks them in what comes back. */
export function createRunSecrets(vault: Vault, { user: { projectId }, environment }: RunInfo, egress: Egress) {
  const used = new Set<string>();
  let usedMask = NO_MASK;

  function use(values: string[]): void {
    const known = used.size;
    for (const value of values) used.add(value);
    if (used.size > known) usedMask = createMask(used);
  }

  /** What this run has used, and the project's other secrets too. */
  async function fullMask(): Promise<Mask> {
    const [own, all] = [usedMask, (await vault.keyring(projectId)).mask()];
    return {
      text: (text) => own.text(all.text(text)),
      json: (value) => own.json(all.json(value)),
      bytes: (body) => own.bytes(all.bytes(body)),
    };
  }

  async function send(request: HttpRequest, signal: AbortSignal, mayRenew: boolean): ReturnType<Host["http"]> {
    const keyring = await vault.keyring(projectId);
    const access =
      request.connection === undefined ? undefined : await vault.authorise(projectId, request.connection, signal);
    use(access?.credentials ?? []);
    let previous: URL | undefined;
    const response = await egress.http(
      access ? { ...request, url: urlWithin(access, request) } : request,
      signal,
      (url) => {
        for (const name of request.secrets) {
          keyring.assertMaySend(name, url, previous && "A redirect");
          if (previous?.protocol === "https:" && url.protocol === "http:")
            throw stepError("network", `A redirect would send the secret "${name}" without encryption.`);
        }
        previous = url;
        return access && url.origin === new URL(access.baseUrl).origin ? access.headers : undefined;
      },
    );
    if (response.status !== 401 || !mayRenew || !access?.expire) return response;
    access.expire();
    return send(request, signal, false);
  }

  return {
    async secret(name: string): Promise<string> {
      const value = (await vault.keyring(projectId)).secret(name);
      use([value]);
      return value;
    },

    async http(request: HttpRequest, signal: AbortSignal): ReturnType<Host["http"]> {
      try {
        const { status, headers, body } = await send(request, signal, true);
        const mask = await fullMask();
        return {
          status,
          headers: Object.fromEntries(maskHeaders(mask, Object.entries(headers))),
          body: mask.bytes(Buffer.from(body.buffer, body.byteOffset, body.length)),
        };
      } catch (error) {
        signal.throwIfAborted();
        const failure = toFailure(error);
        throw new StepError({ ...failure, message: (await fullMask()).text(failure.message) });
      }
    },

    /** A script's `fetch`. It carries no secret, but a server may repeat one that it got earlier. */
    send: (async (request, signal) => {
      const { headers, body, url, ...response } = await egress.send(request, signal);
      const mask = await fullMask();
      return {
        ...response,
        url: mask.text(url),
        headers: new Headers(maskHeaders(mask, headers)),
        body: mask.bytes(body),
      };
    }) satisfies Egress["send"],

    /**
     * In a triggered run the value is held only against the secrets that the run has used. Held against all, a webhook
     * that echoes its input would tell anyone which of a million guesses is a secret.
     */
    async screen(result: ScriptResult): Promise<ScriptResult> {
      const { value, calls, logs, warnings, error } = result;
      const mask = environment === "test" ? await fullMask() : usedMask;
      let screened = value === undefined || mask === NO_MASK ? result : { ...result, value: mask.json(value) };
      if (calls && mask !== NO_MASK) screened = { ...screened, calls: mask.json(calls) as typeof calls };
      if (logs.length + warnings.length === 0 && !error) return screened;
      const { text } = await fullMask();
      return {
        ...screened,
        logs: logs.map((line) => ({ ...line, text: text(line.text) })),
        warnings: warnings.map(text),
        ...(error && { error: { ...error, message: text(error.message), stack: text(error.stack) } }),
      };
    },
  };
}
