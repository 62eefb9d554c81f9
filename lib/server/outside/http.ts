import { setMaxListeners } from "node:events";
import { httpRequest } from "@/lib/actions/http";
import { hostsOf } from "@/lib/actions/targets";
import { stepError } from "@/lib/flow/step-error";
import { atOnce, performer } from "./performer";
import { withFiles } from "./http-files";

/** Each response is held whole, so this bounds the server's memory for one script. */
const lineOf = atOnce(16);

export const performRequest = performer(httpRequest, async (input, { world, caller, signal, key }) => {
  const { method, url, body, redirect, timeoutMs = 30_000, connection, secrets, file, multipart, storesFile } = input;
  if (!caller.script) {
    const { stopsAtRedirect, isPage } = input;
    const headers = { "idempotency-key": key(), ...input.headers };
    const request = {
      method,
      url,
      headers,
      body: body as string | undefined,
      timeoutMs,
      connection,
      secrets,
      stopsAtRedirect,
      isPage,
    };
    const response = await world.http(
      await withFiles({ ...request, file, multipart, storesFile }, world.files),
      signal,
    );
    return { ...response, headers: Object.entries(response.headers) };
  }
  // A script sends only what it wrote, and its redirects stay within its grant.
  const access = hostsOf(caller.reach);
  const request = { method, url, body, redirect, headers: Object.entries(input.headers), access, connection };
  // Its requests share one signal, and Node.js would take their listeners for a leak.
  setMaxListeners(0, signal);
  const response = await lineOf(caller)(async () => {
    if (input.timeoutMs === undefined) return world.egress.send(request, signal);
    const deadline = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), 2 ** 31 - 1));
    return world.egress.send(request, AbortSignal.any([signal, deadline])).catch((error: unknown) => {
      if (!deadline.aborted) throw error;
      throw stepError(
        "timeout",
        `${connection ? `The connection "${connection}"` : new URL(url).host} did not finish answering within ${timeoutMs} ms.`,
      );
    });
  });
  return { ...response, headers: [...response.headers] };
});
