"use client";

import { useEffect } from "react";
import { toastError } from "@/components/ui";
import { useTesting } from "./use-testing";

const followed = new WeakSet<object>();

/** With `?step=KEY&run=ID` in the address, the step is tested on what it saw in that run, until the mode is changed. */
export function useLinkedRun() {
  const testing = useTesting();
  useEffect(() => {
    const query = new URLSearchParams(location.search);
    const runId = query.get("run");
    if (runId === null || !query.has("step") || followed.has(testing)) return;
    followed.add(testing);
    testing.loadRun(runId).catch((error: unknown) => toastError("The run's input could not be read", error));
  }, [testing]);
}
