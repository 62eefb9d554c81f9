import { formatCount } from "@/components/ui";
import type { Usage } from "@/lib/sdk";

export type Totals = Usage["total"];
export type Measure = keyof Totals;

export const MEASURE_LABELS: Record<Measure, string> = {
  containerSeconds: "Container seconds",
  daytonaSeconds: "Daytona seconds",
  inputTokens: "Input tokens",
  outputTokens: "Output tokens",
};
export const MEASURES = Object.keys(MEASURE_LABELS) as Measure[];

/** Small amounts keep their fractions, so that a quick step does not read as nothing. */
export const formatAmount = (amount: number): string => formatCount(Number(amount.toFixed(amount < 100 ? 2 : 0)));
