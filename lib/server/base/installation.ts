import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

// This module runs both from its source and from a bundle, which lie at different depths.
const findRoot = (folder: string): string =>
  existsSync(join(folder, "package.json")) || folder === dirname(folder) ? folder : findRoot(dirname(folder));

/** The folder that Runnel is installed in. */
export const PACKAGE_ROOT = findRoot(import.meta.dirname);

export const { version: VERSION } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")) as {
  version: string;
};
