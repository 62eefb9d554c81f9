import { messageOf } from "@/lib/flow/step-error";
import { codeNotice, isExposed } from "@/lib/server/project/auth/first-sign-up";
import { startServer } from "@/lib/server/server";
import { keepRunsYoung } from "@/lib/server/base/collect-garbage";
import { readSettings } from "@/lib/server/base/settings";
import { StartupError } from "@/lib/server/base/startup-error";
import { stopOnSignal } from "./stopping";

export interface ServeFlags {
  dev?: boolean;
  worker: boolean;
}

export async function serve({ dev, worker }: ServeFlags): Promise<void> {
  keepRunsYoung();
  const settings = { ...readSettings(process.env), isWorker: worker };
  if (!worker && !settings.databaseUrl)
    throw new StartupError("--no-worker needs PostgreSQL: set DATABASE_URL, or leave the flag out.");
  const server = await startServer(settings, dev ? "development" : "production");
  const isStopping = stopOnSignal(server.close);

  console.log(`Runnel is at ${server.url}${settings.publicUrl ? ` and ${settings.publicUrl}` : ""}`);
  if (settings.databaseUrl && !settings.secretKey)
    console.log(`RUNNEL_SECRET_KEY is not set, so the key is in ${settings.dataDir}. Keep it: every process needs it.`);
  if (isExposed(settings) && (await server.services.db.accounts.isEmpty())) console.log(codeNotice(settings));
  if (!worker) return;
  server.services.executor.ready().catch((error: unknown) => {
    if (!isStopping()) console.error(`Scripts cannot run. ${messageOf(error)}`);
  });
}
