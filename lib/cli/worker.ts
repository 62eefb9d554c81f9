import { messageOf } from "@/lib/flow/step-error";
import { createExecutor } from "@/lib/server/runs/executor";
import { startServer } from "@/lib/server/server";
import { startServices } from "@/lib/server/start-services";
import { keepRunsYoung } from "@/lib/server/base/collect-garbage";
import { readSettings, type Settings } from "@/lib/server/base/settings";
import { StartupError } from "@/lib/server/base/startup-error";
import { stopOnSignal } from "./stopping";

/** A worker that cannot run scripts would fail its share of the runs. */
async function assertScriptsRun(settings: Settings): Promise<void> {
  const executor = createExecutor(settings);
  try {
    await executor.ready();
  } catch (error) {
    throw new StartupError(`Scripts cannot run. ${messageOf(error)}`);
  } finally {
    await executor.close();
  }
}

export async function worker(): Promise<void> {
  keepRunsYoung();
  const settings = { ...readSettings(process.env), isServer: false };
  if (!settings.databaseUrl)
    throw new StartupError(
      "A worker needs PostgreSQL: set DATABASE_URL, or use runnel serve, which works alone on SQLite.",
    );
  await assertScriptsRun(settings);
  if (process.env.PORT?.trim()) {
    const { url, close } = await startServer(settings);
    stopOnSignal(close);
    console.log(`The worker is taking runs. Its health and metrics are at ${url}`);
  } else {
    const { drain, close } = await startServices(settings);
    stopOnSignal(() => drain().then(close));
    console.log("The worker is taking runs.");
  }
}
