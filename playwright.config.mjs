import { defineConfig } from "@playwright/test";
import { findChromium } from "./bin/setup/browser.mjs";

export default defineConfig({
  testDir: "e2e",
  // `npm run test:package` sets this.
  testIgnore: process.env.RUNNEL_E2E_INSTALL ? [] : ["installed.spec.ts"],
  // A browser, a server and its runners already keep two processors busy.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // Tests load real interpreters. These limits only catch a hang.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    // Without a graphics card, the emulated one takes more processor time than the page does.
    launchOptions: { executablePath: await findChromium(), args: ["--disable-gpu"] },
  },
});
