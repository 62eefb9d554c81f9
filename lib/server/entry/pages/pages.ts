import { createServer, type Server } from "node:http";
import { PACKAGE_ROOT } from "../../base/installation";
import type { Exchange } from "../../base/http/read-body";
import { shareUpgrades } from "./upgrades";

export type PagesMode = "production" | "development";

const PAGE_HEADERS = new Map([
  ["x-frame-options", "SAMEORIGIN"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
]);

async function startNext(server: Server, mode: PagesMode, hostname: string, port: number) {
  Object.assign(process.env, { NODE_ENV: mode, NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Next listens for upgrades on this server. On ours, it would leave every call that offers one unanswered.
  const httpServer = createServer();
  if (mode === "development") shareUpgrades(server, httpServer);
  const app = next({ httpServer, dir: PACKAGE_ROOT, dev: mode === "development", hostname, port });
  await app.prepare();
  return { handle: app.getRequestHandler(), close: () => app.close() };
}

/** The editor. Next is loaded by the first request for a page, so a server that only runs flows never pays for it. */
export function createPages(server: Server, mode: PagesMode, hostname: string, port: number) {
  let started: ReturnType<typeof startNext> | undefined;
  return {
    async handle({ incoming, outgoing }: Exchange): Promise<void> {
      const { handle } = await (started ??= startNext(server, mode, hostname, port));
      for (const [name, value] of PAGE_HEADERS) outgoing.setHeader(name, value);
      await handle(incoming, outgoing);
    },
    // A failure to start has already been reported, to each request that met it.
    close: async () => (await started?.catch(() => undefined))?.close(),
  };
}

export type Pages = ReturnType<typeof createPages>;
