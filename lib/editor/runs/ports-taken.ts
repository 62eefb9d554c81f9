import { ERROR_PORT } from "@/lib/flow/graph";
import type { Step } from "@/lib/flow/schema";
import { carries, itemPortsOf } from "@/lib/script/n8n/routing";
import type { RunStep } from "@/lib/sdk";

type Ended = Pick<RunStep, "output" | "port" | "outputIn" | "isOutputDropped">;

/** The ports that a step left by. Items each name their own, so that is unknown while the output is not at hand. */
export function portsTaken(step: Step, record: Ended): string[] | undefined {
  if (record.port === undefined) return [];
  const ports = itemPortsOf(step);
  if (!ports || record.port === ERROR_PORT) return [record.port];
  if (record.outputIn !== undefined || record.isOutputDropped) return undefined;
  return ports.filter((port) => carries({ step, record, port }));
}
