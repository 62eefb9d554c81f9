import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { removeFolder, scratchFolder } from "@/lib/server/testing/scratch";

const CACHES = ["Cache", "Code Cache"];

/**
 * Each test gets a browser with nothing in it but the caches that earlier tests filled, as a returning user's has.
 * Fetching and compiling Monaco anew took a fifth of the tests' time.
 */
export const test = base.extend<object, { profile: string }>({
  profile: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = scratchFolder();
      await use(folder);
      removeFolder(folder);
    },
    { scope: "worker" },
  ],

  async context({ playwright, profile, storageState }, use) {
    const context = await playwright.chromium.launchPersistentContext(profile);
    if (typeof storageState === "object") await context.addCookies(storageState.cookies);
    await use(context);
    await context.close();
    const stored = join(profile, "Default");
    for (const name of readdirSync(stored))
      if (!CACHES.includes(name)) rmSync(join(stored, name), { recursive: true, force: true, maxRetries: 5 });
  },

  page: ({ context }, use) => use(context.pages()[0]),
});
