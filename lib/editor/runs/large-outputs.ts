import type { Json } from "@/lib/flow/json";
import type { RunStep, RunSteps } from "@/lib/sdk";

/** The steps to fetch for the outputs that a brief run left out of these records. */
export const stepsToFetch = (records: (RunStep | undefined)[]): string[] => [
  ...new Set(records.flatMap((record) => record?.outputIn ?? [])),
];

/** Fetches one at a time, as each is large. */
export async function fetchOutputs(keys: string[], fetchStep: (key: string) => Promise<RunStep>) {
  const outputs = new Map<string, Json>();
  for (const key of keys) outputs.set(key, (await fetchStep(key)).output);
  return outputs;
}

export const withOutputs = (steps: RunSteps, outputs: ReadonlyMap<string, Json>): RunSteps =>
  Object.fromEntries(
    Object.entries(steps).map(([key, given]) => {
      const { outputIn, ...record } = given;
      const output = outputIn === undefined ? undefined : outputs.get(outputIn);
      return [key, output === undefined ? given : { ...record, output }];
    }),
  );
