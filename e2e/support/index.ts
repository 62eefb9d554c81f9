import { expect, type Request } from "@playwright/test";
import type { Client } from "@/lib/sdk";
import { spawnServer } from "@/lib/server/testing/cli-process";
import { browser, OWNER } from "@/lib/server/testing/people";
import { removeFolder, scratchFolder } from "@/lib/server/testing/scratch";
import { startUpstream, type Upstream, type UpstreamHandler } from "@/lib/server/testing/upstream";
import { clearProject } from "./clear";
import { test as base } from "./profile";

export { expect };

/** The browser resolves this name to loopback, and does not count it as a secure origin. */
export const PLAIN_HOST = "flows.example.test";

/** The details of a test that only `npm run test:all` runs. */
export const LONG = { tag: "@long" };
export const longIf = (isLong: boolean) => (isLong ? LONG : {});

interface Server {
  url: string;
  /** Absent when the tests were aimed at a server that was already running. */
  dataDir?: string;
  /** What the first sign-up needs, as the server printed it. */
  signUpCode?: string;
}

type Owner = ReturnType<typeof browser>;

interface Fixtures {
  /** The name by which pages reach the server, in place of its address. */
  hostName?: string;
  /** The API of the server under test, as its owner. Each test starts with an empty project. */
  api: Client;
  /** Starts a server on loopback for flows to call, and stops it after the test. */
  upstream(handle: UpstreamHandler): Promise<Upstream>;
  /** Uncaught errors of pages, and their requests to other origins. A test that causes one on purpose empties this. */
  pageFaults: string[];
}

export const test = base.extend<Fixtures, { server: Server; owner: Owner }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      if (process.env.RUNNEL_E2E_URL) return use({ url: new URL(process.env.RUNNEL_E2E_URL).origin });
      const dataDir = scratchFolder();
      const { url, printed, stop } = await spawnServer({
        RUNNEL_DATA_DIR: dataDir,
        RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1",
        RUNNEL_ALLOWED_HOSTS: PLAIN_HOST,
        RUNNEL_SHUTDOWN_SECONDS: "0",
        RUNNEL_LOG_LEVEL: "warn",
      });
      const code = () => /first sign-up is (\S+)\s/.exec(printed.stdout)?.[1];
      await expect.poll(code).toBeDefined();
      await use({ url, dataDir, signUpCode: code() });
      const { stderr } = await stop();
      if (stderr) console.error(`The server printed:\n${stderr}`);
      removeFolder(dataDir);
    },
    { scope: "worker" },
  ],

  owner: [
    async ({ server }, use) => {
      const owner = browser(server.url);
      const { name, ...credentials } = OWNER;
      if ((await owner.account.session()).firstSignUp)
        await owner.account.signUp({ name, ...credentials, code: server.signUpCode });
      else await owner.account.signIn(credentials);
      await use(owner);
    },
    { scope: "worker" },
  ],

  // Pages and `request` start signed in as the owner.
  storageState({ baseURL, owner }, use) {
    const [name, value] = owner.jar.cookie.split("=");
    const place = { domain: new URL(baseURL).hostname, path: "/", expires: -1 };
    return use({ cookies: [{ name, value, ...place, httpOnly: true, secure: false, sameSite: "Lax" }], origins: [] });
  },

  hostName: [undefined, { option: true }],

  baseURL: ({ server, hostName }, use) => use(hostName ? `http://${hostName}:${new URL(server.url).port}` : server.url),

  api: [
    async ({ server, owner: { api } }, use) => {
      await use(api);
      // A server that the tests did not start may hold someone's work.
      if (server.dataDir) await clearProject(api);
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
    async ({ api: _api, context, baseURL }, use) => {
      const faults: string[] = [];
      context.on("weberror", (webError) => faults.push(webError.error().stack || webError.error().message));
      // Listening, unlike routing, leaves the browser's cache on. The launch options keep requests on this machine.
      const check = (request: Request) => {
        const { protocol, origin } = new URL(request.url());
        if (protocol.startsWith("http") && origin !== baseURL && request.failure()?.errorText !== "csp")
          faults.push(`A request to another origin: ${request.url()}`);
      };
      context.on("requestfinished", check).on("requestfailed", check);
      await use(faults);
      expect(faults, "faults in the page").toEqual([]);
    },
    { auto: true },
  ],
});
