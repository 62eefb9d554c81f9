import { test as base, expect } from "@playwright/test";
import { createClient, type Client } from "@/lib/sdk";
import { spawnServer } from "@/lib/server/testing/cli-process";
import { removeFolder, scratchFolder } from "@/lib/server/testing/scratch";
import { startUpstream, type Upstream, type UpstreamHandler } from "@/lib/server/testing/upstream";

export { expect };

interface Server {
  url: string;
  /** Absent when the tests were aimed at a server that was already running. */
  dataDir?: string;
}

interface Fixtures {
  /** The API of the server under test. Each test starts with no flows. */
  api: Client;
  /** Starts a server on loopback for flows to call, and stops it after the test. */
  upstream(handle: UpstreamHandler): Promise<Upstream>;
  /** Uncaught errors of pages, and their requests to other origins. A test that causes one on purpose empties this. */
  pageFaults: string[];
}

export const test = base.extend<Fixtures, { server: Server }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      if (process.env.RUNNEL_E2E_URL) return use({ url: new URL(process.env.RUNNEL_E2E_URL).origin });
      const dataDir = scratchFolder();
      const { url, stop } = await spawnServer({
        RUNNEL_DATA_DIR: dataDir,
        RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1",
        RUNNEL_SHUTDOWN_SECONDS: "0",
      });
      await use({ url, dataDir });
      const { stderr } = await stop();
      if (stderr) console.error(`The server printed:\n${stderr}`);
      removeFolder(dataDir);
    },
    { scope: "worker" },
  ],

  baseURL: ({ server }, use) => use(server.url),

  api: [
    async ({ server }, use) => {
      const api = createClient({ baseUrl: server.url });
      await use(api);
      // A server that the tests did not start may hold someone's work.
      if (server.dataDir) for (const { id } of (await api.flows.list({ limit: 1000 })).data) await api.flows.delete(id);
    },
    { auto: true },
  ],

  // eslint-disable-next-line no-empty-pattern -- As above.
  async upstream({}, use) {
    const started: Upstream[] = [];
    await use(async (handle) => started[started.push(await startUpstream(handle)) - 1]);
    for (const upstream of started) upstream.close();
  },

  pageFaults: [
    // Needing `api` orders the clean-up: pages close before their flows are deleted.
    async ({ api: _api, context, server }, use) => {
      const faults: string[] = [];
      context.on("weberror", (webError) => faults.push(webError.error().stack || webError.error().message));
      await context.route(
        ({ protocol, origin }) => protocol.startsWith("http") && origin !== server.url,
        (route) => {
          faults.push(`A request to another origin: ${route.request().url()}`);
          return route.abort("blockedbyclient");
        },
      );
      await use(faults);
      expect(faults, "faults in the page").toEqual([]);
    },
    { auto: true },
  ],
});
