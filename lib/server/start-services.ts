import type { RunSummary } from "@/lib/sdk";
import { createAccess, type Access } from "./project/auth/access";
import { createSessions, type Sessions } from "./project/auth/sessions";
import { openDatabase, type Changes, type Database } from "./db";
import { createExecutor, type Executor } from "./runs/executor";
import { createPublisher, type Publisher } from "./entry/publishing/publisher";
import { createIntegrations, type Integrations } from "./runtimes/integrations";
import { startTriggers } from "./entry/publishing/triggers";
import { configureLog, logRunEnd } from "./base/log";
import type { Metrics } from "./base/metrics";
import { createProjects } from "./runs/run-project";
import { createSoleDispatcher } from "./runs/dispatcher";
import { startPruning } from "./runs/retention";
import { createRunService, type RunService } from "./runs/run-service";
import { createSchedules } from "./entry/schedules/schedules";
import { openVault, type Vault } from "./outside/credentials/vault";
import { secretsOf, type Settings } from "./base/settings";
import { createDeduper, type Deduper } from "./entry/webhooks/dedupe";
import { createWebhooks, type Webhooks } from "./entry/webhooks/webhooks";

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
  metrics?: Metrics;
  /** Stops triggers and lets runs end. The database stays open, for the answers that are still to be sent. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export async function startServices(settings: Settings): Promise<Services> {
  configureLog(settings.logLevel, secretsOf(settings));
  const db = await openDatabase(settings);
  const vault = await openVault(db, settings).catch(async (error: unknown) => {
    await db.close();
    throw error;
  });
  const access = await createAccess(db, settings);
  const integrations = createIntegrations(db, vault.cipher, settings);
  const cluster = db.bus && (await import("./runs/cluster")).joinCluster(db.bus);
  const executor = createExecutor(settings, {
    forward: cluster?.forward,
    machines: { projects: { integrations, vault }, recordUsage: db.usage.add },
    enterProject: createProjects(db, vault, access),
  });
  const onEnd = (summary: RunSummary): void => {
    logRunEnd(summary);
    metrics?.countRun(summary);
  };
  const parts = { db, access, executor, settings, onEnd };
  const webhooks = createWebhooks();
  const dispatcher = cluster ? await cluster.dispatcher(parts, webhooks) : createSoleDispatcher(parts);
  const metrics = settings.metricsToken ? (await import("./base/metrics")).createMetrics(dispatcher) : undefined;
  const runs = createRunService(db, dispatcher, settings);
  const schedules = createSchedules(db, runs, access);
  const publisher = createPublisher(db, webhooks);
  await dispatcher.open();
  await startTriggers(db, webhooks, schedules);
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
    metrics,
    async drain() {
      schedules.stop();
      await Promise.all([runs.drain(settings.shutdownMs), stopPruning()]);
    },
    async close() {
      await Promise.all([executor.close(), vault.close(), db.close()]);
    },
  };
}
