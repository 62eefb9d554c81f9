import { use, useEffect, useMemo, useState } from "react";
import { FieldScopeContext } from "@/components/code-editor";
import type { JsonObject } from "@/lib/flow/json";
import { withExpressions, type Scope } from "@/lib/flow/scope";
import { findExpressions } from "@/lib/steps/expressions";

/** The scopes, with the values of the expressions in a code step's arguments or extra input once those are known. */
export function useFilledInput(input: JsonObject, scopes: Scope[]): Scope[] {
  const { evaluate } = use(FieldScopeContext);
  const [values, setValues] = useState<JsonObject>();
  const [scope] = scopes;

  useEffect(() => {
    // Apart, so that one which fails leaves the others their values.
    const all = Object.values(input).flatMap((value) => findExpressions({ value }, [{ name: "value" }]) ?? []);
    if (!scope || !evaluate || all.length === 0) return;
    const stop = new AbortController();
    void Promise.all(all.map((one) => evaluate(one, scope, stop.signal).catch(() => ({})))).then((found) => {
      if (!stop.signal.aborted) setValues(Object.fromEntries(found.flatMap(Object.entries)));
    });
    return () => stop.abort();
  }, [input, scope, evaluate]);

  return useMemo(() => scopes.map((one) => withExpressions(one, values)), [scopes, values]);
}
