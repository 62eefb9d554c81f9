import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, flowQuery } from "@/components/account/api";
import type { Reviewed } from "@/lib/editor/review/reach";
import type { Publish, SavedFlow, TestResult, Validation, Version } from "@/lib/sdk";
import { versionQuery } from "./queries";

export interface Review extends Validation {
  draft: SavedFlow;
  /** The version that is live now. */
  live: Version | undefined;
  /** The version that publishing would make. */
  next: Reviewed;
  tests: TestResult[];
}

/** Saves the draft, and reads back from the server all that the review shows. */
export function usePrepareReview(flowId: string, save: () => Promise<unknown>) {
  const client = useQueryClient();
  return useMutation({
    async mutationFn(): Promise<Review> {
      await save();
      const draft = await client.fetchQuery(flowQuery(flowId));
      const [validation, frozen, live] = await Promise.all([
        api.flows.validate(draft.flow),
        api.flows.savedCode(flowId),
        draft.published ? client.fetchQuery(versionQuery(flowId, draft.published.version)) : undefined,
      ]);
      const canTest = validation.errors.length === 0 && draft.flow.tests?.length;
      return {
        ...validation,
        draft,
        live,
        next: { flow: draft.flow, frozen },
        tests: canTest ? await api.replay.tests(flowId) : [],
      };
    },
  });
}

/** Naming the revision makes sure that what is published is what was reviewed. */
export function usePublish({ id, revision }: SavedFlow) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (choices: Omit<Publish, "revision">) => api.flows.publish(id, { ...choices, revision }),
    onSuccess: () => void client.invalidateQueries({ queryKey: ["flows"] }),
  });
}
