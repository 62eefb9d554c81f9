import { defineConfig } from "@playwright/test";
import { findChromium } from "./bin/setup/browser.mjs";

const serverHost = new URL(process.env.RUNNEL_E2E_URL ?? "http://localhost").hostname;

export default defineConfig({
  testDir: "e2e",
  // `npm run test:package` sets this.
  testIgnore: process.env.RUNNEL_E2E_INSTALL ? [] : ["installed.spec.ts"],
  // Each has a browser, a server and its runners.
  workers: 2,
  // One that passes only the second time is reported as flaky, and is then to be fixed.
  retries: process.env.CI ? 1 : 0,
  forbidOnly: Boolean(process.env.CI),
  // Tests load real interpreters. These limits only catch a hang.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    // With no graphics card, drawing animations takes a sixth of the tests' time.
    contextOptions: { reducedMotion: "reduce" },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: await findChromium(),
      args: [
        // Without a graphics card, the emulated one takes more processor time than the page does.
        "--disable-gpu",
        // A page lives for seconds, so optimising its code and collecting its garbage on other threads cost more than they save.
        "--js-flags=--no-turbofan --single-threaded-gc",
        // A name for this machine that the browser does not trust as it does localhost. No other name resolves.
        `--host-resolver-rules=MAP flows.example.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE ${serverHost}`,
      ],
    },
  },
});
