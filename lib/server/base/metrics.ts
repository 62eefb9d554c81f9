import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { RunSummary } from "@/lib/sdk";

interface Measured {
  local: { all(): { summary: RunSummary }[]; storage: { outage?: unknown } };
  countQueued(): Promise<number>;
}

const DURATION_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300, 1800];

/** Of this process, but for the queue. No label names a flow, so there is a bounded number of series. */
export function createMetrics({ local, countQueued }: Measured) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  const gauge = (name: string, help: string, read: () => number | Promise<number>) =>
    new Gauge({
      name,
      help,
      registers,
      async collect() {
        this.set(await read());
      },
    });
  const running = () => local.all().filter(({ summary }) => summary.status === "running").length;
  gauge("runnel_runs_running", "Runs that this process is carrying out.", running);
  // Metrics are wanted most when the database is away.
  gauge("runnel_runs_queued", "Runs that wait for their turn, in all processes.", () => countQueued().catch(() => NaN));
  gauge("runnel_storage_stuck", "1 while a write waits for the database.", () => (local.storage.outage ? 1 : 0));

  const ended = new Counter({
    name: "runnel_runs_total",
    help: "Runs that ended in this process.",
    labelNames: ["source", "status"],
    registers,
  });
  const duration = new Histogram({
    name: "runnel_run_duration_seconds",
    help: "How long they took, without the time in the queue.",
    labelNames: ["source"],
    buckets: DURATION_SECONDS,
    registers,
  });

  return {
    countRun({ source, status, durationMs }: RunSummary): void {
      ended.inc({ source, status });
      duration.observe({ source }, (durationMs ?? 0) / 1000);
    },
    read: async () => ({ type: registry.contentType, text: await registry.metrics() }),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
