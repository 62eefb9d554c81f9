import { messageOf } from "@/lib/flow/step-error";
import { codeNotice, isExposed } from "@/lib/server/auth/first-sign-up";
import { logFault } from "@/lib/server/log";
import { startServer } from "@/lib/server/server";
import { readSettings } from "@/lib/server/settings";
import { EXIT } from "./exit";

// npm passes on the signal that the terminal has already sent to the whole group, so one Ctrl+C can arrive twice.
const SAME_SIGNAL_MS = 1000;

export async function serve({ dev }: { dev?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const server = await startServer(settings, dev ? "development" : "production");
  process.on("unhandledRejection", (error) => logFault("working in the background", error));

  let askedAtMs: number | undefined;
  async function stop(): Promise<void> {
    if (askedAtMs !== undefined) {
      if (Date.now() - askedAtMs > SAME_SIGNAL_MS) process.exit(EXIT.interrupted);
      return;
    }
    askedAtMs = Date.now();
    console.log("Stopping once the runs that are going have ended. Press Ctrl+C again to stop at once.");
    await server.close();
    // Next leaves timers and watchers behind.
    process.exit(0);
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);

  console.log(`Runnel is at ${server.url}${settings.publicUrl ? ` and ${settings.publicUrl}` : ""}`);
  if (process.env.DATABASE_URL)
    console.warn(`DATABASE_URL is not used: the database is SQLite, in ${settings.dataDir}.`);
  if (isExposed(settings) && (await server.services.db.accounts.isEmpty())) console.log(codeNotice(settings));
  server.services.executor.ready().catch((error: unknown) => {
    if (askedAtMs === undefined) console.error(`Scripts cannot run. ${messageOf(error)}`);
  });
}
