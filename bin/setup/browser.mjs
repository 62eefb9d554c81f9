import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { runPackage } from "./shell.mjs";

// The headless shell draws no window around each page, so the tests take about half as long in it.
const COMMANDS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const APPLICATIONS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** The path of a Chromium on this machine, if there is one. `RUNNEL_CHROMIUM` names one outright. */
export async function findChromium() {
  const { chromium } = await import("playwright");
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => COMMANDS.map((name) => join(folder, name)));
  return process.env.RUNNEL_CHROMIUM ?? [chromium.executablePath(), ...onPath, ...APPLICATIONS].find(existsSync);
}

export async function ensureChromium() {
  if (await findChromium()) return;
  console.log("▸ Installing Chromium for the browser tests…");
  await runPackage("playwright", ["install", "--no-shell", "chromium"]).catch(() => {
    throw new Error(
      "Chromium could not be downloaded. Install it with your system's package manager, or set RUNNEL_CHROMIUM to its path.",
    );
  });
}
