import { idleRecord } from "@/lib/engine/records";
import type { Scope } from "@/lib/flow/scope";
import { exampleOf } from "@/lib/openapi/example";
import type { Operation } from "@/lib/openapi/operation";
import { configOf } from "@/lib/steps";
import { api, type ApiConfig } from "@/lib/steps/api";
import type { Subject } from "../subject";
import { assumedScope } from "./assumed-scope";

/** The earlier API steps of which no reply is known. */
export const unansweredIn = (scope?: Scope): { key: string; config: ApiConfig }[] =>
  (scope?.ancestors ?? []).flatMap(({ step, record }) =>
    step.kind === api.kind && record.output === null && !step.disabled
      ? { key: step.key, config: configOf(step) as ApiConfig }
      : [],
  );

/** What the step would see if those replied as their documents say. It is for completion, and nothing runs on it. */
export function expectedScope(
  { flow, step, ctx }: Pick<Subject, "flow" | "step" | "ctx">,
  known: Scope,
  /** In the order of `unansweredIn`. */
  operations: readonly (Operation | undefined)[],
): Scope {
  const records = new Map(
    known.ancestors.map(({ step, record }) => [step.key, record.output === null ? undefined : record]),
  );
  for (const [at, { key, config }] of unansweredIn(known).entries()) {
    const body = exampleOf(operations[at]?.reply ?? {});
    records.set(
      key,
      idleRecord("succeeded", { output: config.fullResponse ? { status: 200, headers: {}, body } : body }),
    );
  }
  return assumedScope(flow, step.key, ctx, (key) => records.get(key));
}
