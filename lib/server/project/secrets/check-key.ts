import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../../db";
import { logNotice } from "../../base/log";
import { KEY_FILE, keyFor } from "../../base/secret-key";
import type { Settings } from "../../base/settings";
import { StartupError } from "../../base/startup-error";
import { createCipher, type Cipher } from "../../base/cipher";
import { placeOf } from "./keyring";

/**
 * The cipher for what the database holds. Throws `StartupError` when the key is not the one that encrypted it.
 * Call it before anything else asks for a key, which would make a new one in place of a missing one.
 */
export async function checkedCipher(db: Database, settings: Settings): Promise<Cipher> {
  const file = join(settings.dataDir, KEY_FILE);
  const stored = await db.resources.allSealed();
  function report(fault: string): void {
    if (settings.isKeyLost) return logNotice(`${fault}: enter them again under Settings, then unset RUNNEL_KEY_LOST.`);
    throw new StartupError(
      `${fault}: restore that key in ${file} or RUNNEL_SECRET_KEY, or start with RUNNEL_KEY_LOST=true and enter them again.`,
    );
  }

  const isMissing = stored.length > 0 && !settings.secretKey && !existsSync(file);
  if (isMissing) report("The encryption key is lost, so the stored secrets and connections cannot be read");
  const cipher = createCipher(keyFor(settings, "secrets"));
  const closed = stored.filter((one) => cipher.open(one.sealed ?? "", placeOf(one)) === undefined);
  if (closed.length > 0 && !isMissing) {
    const source = settings.secretKey ? "RUNNEL_SECRET_KEY" : file;
    report(
      `The encryption key in ${source} is not the one that encrypted ${closed.length} of the stored secrets and connections`,
    );
  }
  return cipher;
}
