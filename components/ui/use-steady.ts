import { useCallback, useLayoutEffect, useRef } from "react";

/** A handler that stays the same, and calls the latest one that it was given. It lets a `memo` skip its work. */
export function useSteady<Args extends unknown[]>(handler: (...args: Args) => void): (...args: Args) => void {
  const latest = useRef(handler);
  useLayoutEffect(() => void (latest.current = handler));
  return useCallback((...args) => latest.current(...args), []);
}
