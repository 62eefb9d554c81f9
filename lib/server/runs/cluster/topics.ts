// What the processes say to each other about runs.
import type { WebhookReply } from "@/lib/host";
import type { RunSummary } from "@/lib/sdk";

/** To whoever waits for a run. With neither field it only asks whether anyone does. */
export const newsTopic = (runId: string) => `news.${runId}`;
export interface News {
  reply?: WebhookReply;
  ended?: RunSummary;
}

/** To all, for the one that has the run. */
export const RUN_MESSAGES = "run-messages";
export interface RunMessage {
  runId: string;
  cancel?: true;
  /** Send the events of its steps to this topic, for as long as someone listens there. */
  followAt?: string;
}

/** Asks the process that has a run how far it is. */
export const viewTopic = (holder: string) => `view.${holder}`;
export interface ViewQuestion {
  runId: string;
  withPasses: boolean;
}

/** How often messages are repeated, and the database is asked about runs whose end may have gone unheard. */
export const REPEAT_MS = 1000;
