import { randomBytes } from "node:crypto";
import { hashPassword } from "@/lib/server/project/auth/sessions";
import { openDatabase } from "@/lib/server/db";
import { readSettings } from "@/lib/server/base/settings";
import { UsageError } from "./exit";

/** The password is made here, so that none is typed into a shell's history. */
export async function resetPassword(typed: string): Promise<void> {
  const email = typed.trim().toLowerCase();
  const password = randomBytes(10).toString("hex");
  const db = await openDatabase(readSettings(process.env), { besideServer: true });
  try {
    if (!(await db.accounts.setPassword(email, await hashPassword(password)))) {
      const emails = await db.accounts.emails();
      const hint = emails.length
        ? `The accounts are: ${emails.join(", ")}.`
        : "This database has none: run the command with the server's RUNNEL_DATA_DIR or DATABASE_URL.";
      throw new UsageError(`There is no account for ${email}. ${hint}`);
    }
    console.log(`The new password of ${email} is ${password}`);
  } finally {
    await db.close();
  }
}
