import { use, useEffect, useState } from "react";
import type { JsonObject } from "@/lib/flow/json";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { withExpressions } from "@/lib/flow/scope";
import { messageOf } from "@/lib/flow/step-error";
import type { StepDefinition } from "@/lib/steps/define-step";
import { expressionsIn } from "@/lib/steps/expressions";
import { FieldScopeContext } from "./field-scope";

const PAUSE_MS = 25;

/** What a step with this config would send, on the previewed data. Nothing while that data is not known. */
export function useFilled(
  definition: StepDefinition,
  config: unknown,
): { sent?: JsonObject; fault?: string } | undefined {
  const { scope, isAssumed, evaluate } = use(FieldScopeContext);
  const [filled, setFilled] = useState<ReturnType<typeof useFilled>>();
  const known = isAssumed ? undefined : scope;

  useEffect(() => {
    if (!known || !evaluate) return;
    const stop = new AbortController();
    const timer = setTimeout(async () => {
      try {
        const expressions = expressionsIn(definition, config);
        const whole = expressions ? withExpressions(known, await evaluate(expressions, known, stop.signal)) : known;
        if (!stop.signal.aborted)
          setFilled({ sent: definition.sends?.(expressions?.config ?? config, whole, DEFAULT_SIZE_LIMITS) });
      } catch (error) {
        if (!stop.signal.aborted) setFilled({ fault: messageOf(error) });
      }
    }, PAUSE_MS);
    return () => (clearTimeout(timer), stop.abort());
  }, [definition, config, known, evaluate]);

  return known && filled;
}
