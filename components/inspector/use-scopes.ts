import { useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { useResources } from "@/components/resources/kinds";
import { dataOf, operationQuery, sourceOf } from "@/components/resources/use-operations";
import { expectedScope, unansweredIn } from "@/lib/editor/shapes/expected-scope";
import type { Scope } from "@/lib/flow/scope";
import type { Operation } from "@/lib/sdk";
import { useTesting, useTestingState } from "./use-testing";

/** What completion draws on, the most trusted first. Last come the replies that earlier steps' documents describe. */
export function useScopes(): Scope[] {
  const { store } = useTesting();
  const scopes = useTestingState((state) => state.scopes);
  const unanswered = unansweredIn(scopes[0]);
  const { items } = useResources("connections", unanswered.length > 0);
  const operations = useQueries({
    queries: unanswered.map(({ config }) => operationQuery(sourceOf(items, config), config.operation)),
    combine: dataOf<Operation>,
  });
  return useMemo(() => {
    const { subject } = store.getState();
    return subject && scopes[0] && operations.some(Boolean)
      ? [...scopes, expectedScope(subject, scopes[0], operations)]
      : scopes;
  }, [store, scopes, operations]);
}
