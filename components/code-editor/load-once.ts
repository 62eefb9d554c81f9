/** Shares one load between all callers. After a failure the next call tries again. */
export function loadOnce<Value>(load: (attempt: number) => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  let attempts = 0;
  return () =>
    (loading ??= load(attempts++).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
