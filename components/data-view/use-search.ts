import { useEffect, useState } from "react";
import type { Json } from "@/lib/flow/json";
import { search, type Found } from "./search";
import { isContainer } from "./values";

const SLICE_MS = 12;

/** Searches in slices. The last result stays until the next is ready, as long as it is about the same value. */
export function useSearch(value: Json, query: string): Found | undefined {
  const [result, setResult] = useState<{ value: Json; found: Found }>();
  useEffect(() => {
    if (!query || !isContainer(value)) return;
    const slices = search(value, query);
    let timer = setTimeout(function work() {
      const until = performance.now() + SLICE_MS;
      let slice = slices.next();
      while (!slice.done && performance.now() < until) slice = slices.next();
      if (slice.done) setResult({ value, found: slice.value });
      else timer = setTimeout(work);
    });
    return () => clearTimeout(timer);
  }, [value, query]);
  return query && result?.value === value ? result?.found : undefined;
}
