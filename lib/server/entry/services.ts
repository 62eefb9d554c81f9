import type { Bodies } from "../base/http/bodies";
import type { Metrics } from "../base/metrics";
import type { Settings } from "../base/settings";
import type { Changes, Database } from "../db";
import type { Vault } from "../outside/credentials/vault";
import type { Access } from "../project/auth/access";
import type { Sessions } from "../project/auth/sessions";
import type { Executor } from "../runs/executor";
import type { Indexer } from "../runs/search/indexer";
import type { Shown } from "../runs/shown";
import type { RunReader } from "../runs/run-reader";
import type { RunService } from "../runs/run-service";
import type { Integrations } from "../runtimes/integrations";
import type { Publisher } from "./publishing/publisher";
import type { Deduper } from "./webhooks/dedupe";
import type { Webhooks } from "./webhooks/webhooks";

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
  readRun: RunReader;
  bodies: Bodies;
  shown: Shown;
  indexer: Indexer;
  webhooks: Webhooks;
  startOnce: Deduper;
  publisher: Publisher;
  metrics?: Metrics;
  /** Stops triggers and lets runs end. The database stays open, for the answers that are still to be sent. */
  drain(): Promise<void>;
  close(): Promise<void>;
}
