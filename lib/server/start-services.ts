import type { RunSummary } from "@/lib/sdk";
import { createAccess } from "./project/auth/access";
import { createSessions } from "./project/auth/sessions";
import { openDatabase } from "./db";
import { createExecutor } from "./runs/executor";
import { createPublisher } from "./entry/publishing/publisher";
import { createIntegrations } from "./runtimes/integrations";
import { startTriggers } from "./entry/publishing/triggers";
import { createBodies } from "./base/http/bodies";
import { Room } from "./base/room";
import { configureLog, logRunEnd } from "./base/log";
import { createProjects } from "./runs/run-project";
import { createSoleDispatcher } from "./runs/dispatcher";
import { startPruning } from "./runs/retention";
import { createRunReader } from "./runs/run-reader";
import { createRunService } from "./runs/run-service";
import { createIndexer } from "./runs/search/indexer";
import { createShown } from "./runs/shown";
import { createSchedules } from "./entry/schedules/schedules";
import { openVault } from "./outside/credentials/vault";
import { secretsOf, type Settings } from "./base/settings";
import { createDeduper } from "./entry/webhooks/dedupe";
import { createWebhooks } from "./entry/webhooks/webhooks";
import { shareCaptures } from "./entry/webhooks/share-captures";
import type { Services } from "./entry/services";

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
    enterProject: createProjects(db, vault, access, settings),
  });
  const onEnd = (summary: RunSummary): void => {
    if (summary.status === "waiting") return;
    logRunEnd(summary);
    metrics?.countRun(summary);
  };
  const room = new Room(settings.inFlightBytes);
  const parts = { room, db, access, executor, settings, onEnd };
  const webhooks = createWebhooks();
  if (db.bus && settings.isServer) await shareCaptures(db.bus, webhooks);
  const dispatcher = cluster ? await cluster.dispatcher(parts) : createSoleDispatcher(parts);
  const metrics = settings.metricsToken ? (await import("./base/metrics")).createMetrics(dispatcher) : undefined;
  const runs = createRunService(db, dispatcher, settings);
  const schedules = createSchedules(db, runs, access);
  const publisher = createPublisher(parts, webhooks);
  await dispatcher.open();
  await startTriggers(db, webhooks, schedules);
  const stopPruning = startPruning(db, access);
  const indexer = createIndexer(db, vault);
  const stopIndexing = settings.isServer ? indexer.start() : undefined;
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
    readRun: createRunReader(db, runs, settings.inFlightBytes),
    bodies: createBodies(room, settings.limits.requestBytes),
    shown: createShown(db, vault),
    indexer,
    webhooks,
    startOnce: createDeduper(db, executor.evaluateForCall),
    publisher,
    metrics,
    async drain() {
      schedules.stop();
      await Promise.all([runs.drain(settings.shutdownMs), stopPruning(), stopIndexing?.()]);
    },
    async close() {
      await vault.signIns.settled();
      await Promise.all([executor.close(), vault.close(), db.close()]);
    },
  };
}
