import { createAccess, type Access } from "./auth/access";
import { createSessions, type Sessions } from "./auth/sessions";
import { openDatabase, type Changes, type Database } from "./db";
import { createExecutor, type Executor } from "./executor";
import { createPublisher, type Publisher } from "./flows/publisher";
import { createIntegrations, type Integrations } from "./integrations";
import { createProjects } from "./project/run-project";
import { SERVER_STOPPED } from "./runs/active-run";
import { startPruning } from "./runs/retention";
import { createRunService, type RunService } from "./runs/run-service";
import { createSchedules } from "./schedules/schedules";
import { openVault, type Vault } from "./secrets/vault";
import type { Settings } from "./settings";
import { createDeduper, type Deduper } from "./webhooks/dedupe";
import { createWebhooks, type Webhooks } from "./webhooks/webhooks";

/** The long-lived parts of a server, which every handler is handed. */
export interface Services {
  settings: Settings;
  db: Database;
  changes: Changes;
  access: Access;
  sessions: Sessions;
  integrations: Integrations;
  vault: Vault;
  executor: Executor;
  runs: RunService;
  webhooks: Webhooks;
  startOnce: Deduper;
  publisher: Publisher;
  /** Stops triggers and lets runs end. The database stays open, for the answers that are still to be sent. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export async function startServices(settings: Settings): Promise<Services> {
  const db = await openDatabase(settings.dataDir);
  await db.runs.failUnfinished(SERVER_STOPPED);
  const vault = await openVault(db, settings).catch(async (error: unknown) => {
    await db.close();
    throw error;
  });
  const access = await createAccess(db, settings);
  const integrations = createIntegrations(db, settings);
  const executor = createExecutor(settings, {
    machines: { recordUsage: db.usage.add },
    enterProject: createProjects(db, vault, access),
  });
  const runs = createRunService(db, executor, settings);
  const webhooks = createWebhooks();
  const schedules = createSchedules(db, runs, access);
  const publisher = createPublisher(db, webhooks, schedules);
  await publisher.activateAll();
  const stopPruning = startPruning(db, access);
  return {
    settings,
    db,
    changes: db.changes,
    access,
    sessions: createSessions(db, settings),
    integrations,
    vault,
    executor,
    runs,
    webhooks,
    startOnce: createDeduper(db),
    publisher,
    async drain() {
      schedules.stop();
      await Promise.all([runs.drain(settings.shutdownMs), stopPruning()]);
    },
    async close() {
      await Promise.all([executor.close(), vault.close(), db.close()]);
    },
  };
}
