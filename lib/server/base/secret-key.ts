import { hkdfSync, randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "./settings";

export const KEY_FILE = "secret.key";

type KeySettings = Pick<Settings, "dataDir" | "secretKey">;

/** `RUNNEL_SECRET_KEY`, or else the data folder's key, which is made on first use. */
function secretKeyOf({ dataDir, secretKey }: KeySettings): string {
  if (secretKey) return secretKey;
  const file = join(dataDir, KEY_FILE);
  if (!existsSync(file)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // The file appears whole or not at all, and of processes that start together the first one's stays.
    const draft = `${file}.${process.pid}`;
    try {
      writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flush: true });
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft, { force: true });
    }
  }
  return readFileSync(file, "utf8").trim();
}

/** 32 bytes for one purpose. All come from the one key, so machines share, and backups hold, only that. */
export const keyFor = (settings: KeySettings, purpose: string): Buffer =>
  Buffer.from(hkdfSync("sha256", secretKeyOf(settings), "runnel", purpose, 32));
