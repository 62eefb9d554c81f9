import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { useStrip } from "@/components/inspector/real-inputs/use-strip";
import { Button, Notice, plural } from "@/components/ui";

/** Retries failed runs on the version that is live. */
export function useCarryOn(runIds: readonly string[]) {
  const queries = useQueryClient();
  const { reload } = useStrip();
  return useMutation({
    mutationFn: () => api.runs.retryEach(runIds, { version: "live" }),
    onSettled() {
      void queries.invalidateQueries({ queryKey: ["runs"] });
      void reload();
    },
  });
}

export function CarryOnNotice({ count, carrying }: { count: number; carrying: ReturnType<typeof useCarryOn> }) {
  const { data, error, isPending, mutate } = carrying;
  if (data) {
    const [first] = data.refused;
    return (
      <Notice tone={first ? "warning" : "success"}>
        {plural(data.done, "run")} carried on.
        {first && ` ${data.refused.length} could not be: ${first.message}`}
      </Notice>
    );
  }
  const action = (
    <Button size="sm" loading={isPending} onClick={() => mutate()}>
      Carry on
    </Button>
  );
  return (
    <Notice tone={error ? "danger" : "info"} action={action}>
      {error ? error.message : `${plural(count, "failed run")} can go on with this version.`}
    </Notice>
  );
}
