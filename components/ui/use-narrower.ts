import { useCallback, useMemo, useSyncExternalStore } from "react";
import { lazy } from "@/lib/flow/lazy";

/** Whether the window is narrower than this many pixels. For what a class such as `max-md:` cannot change. */
export function useNarrower(pixels: number): boolean {
  const media = useMemo(() => lazy(() => matchMedia(`(width < ${pixels}px)`)), [pixels]);
  const subscribe = useCallback(
    (changed: () => void) => {
      media().addEventListener("change", changed);
      return () => media().removeEventListener("change", changed);
    },
    [media],
  );
  return useSyncExternalStore(
    subscribe,
    () => media().matches,
    () => false,
  );
}
