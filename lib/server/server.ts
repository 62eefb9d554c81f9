import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Roster } from "@/lib/flow/roster";
import { messageOf } from "@/lib/flow/step-error";
import { createRequestListener } from "./entry/api/app";
import { createPages, type PagesMode } from "./entry/pages/pages";
import { startServices } from "./start-services";
import { urlOf } from "./base/address";
import { closeOf } from "./base/http/reply";
import type { Settings } from "./base/settings";
import { StartupError } from "./base/startup-error";

// Longer than proxies keep an idle connection, so that none is closed just as a proxy reuses it. Caddy keeps one for
// two minutes, and Google's load balancer for ten.
const KEEP_ALIVE_MS = 620_000;
// For a large upload on a slow line. A body that stalls is cut off much sooner by whatever reads it.
const REQUEST_MS = 6 * 3_600_000;
const LAST_ANSWERS_MS = 1000;

async function listen(server: Server, { host, port }: Settings): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE")
      throw new StartupError(`Port ${port} is in use: stop the program that has it, or set PORT to another.`);
    if (code === "EACCES") throw new StartupError(`This user may not listen on port ${port}: set PORT above 1023.`);
    throw new StartupError(
      `Cannot listen on "${host}" (${messageOf(error)}): set RUNNEL_HOST to an address of this machine.`,
    );
  }
}

/** Starts the API and the triggers, and the editor too when `pagesMode` is given. Throws `StartupError`. */
export async function startServer(settings: Settings, pagesMode?: PagesMode) {
  // The port is taken first, so that a start that fails has fired no schedule. Early requests wait.
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_MS });
  const starting = listen(server, settings).then(async (port) => {
    const services = await startServices({ ...settings, port });
    const pages = pagesMode && createPages(server, pagesMode, settings.host, port);
    return { port, services, pages, listener: createRequestListener(services, pages) };
  });

  const unanswered = new Roster<number, ServerResponse>();
  let requestCount = 0;
  const onRequest: RequestListener = (request, response) => {
    const number = ++requestCount;
    unanswered.set(number, response);
    response.on("close", () => unanswered.delete(number));
    starting.then(
      ({ listener }) => listener(request, response),
      () => response.destroy(),
    );
  };
  // With this listener, a caller that asks first sends no body that is going to be refused.
  server.on("request", onRequest).on("checkContinue", onRequest);

  const { port, services, pages } = await starting.catch((error: unknown) => {
    server.close();
    throw error;
  });

  async function close(): Promise<void> {
    server.close();
    await services.drain();
    const answered = unanswered.values().map(closeOf);
    await Promise.race([Promise.all(answered), sleep(LAST_ANSWERS_MS, undefined, { ref: false })]);
    server.closeAllConnections();
    await Promise.all([services.close(), pages?.close()]);
  }

  let closing: Promise<void> | undefined;
  return { url: urlOf(settings.host, port), services, close: () => (closing ??= close()) };
}
