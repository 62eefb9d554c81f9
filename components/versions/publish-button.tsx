"use client";

import { ForEditors } from "@/components/account/use-role";
import { useTesting } from "@/components/inspector/use-testing";
import { Button, toastError } from "@/components/ui";
import { LiveState } from "./live-state";
import { PublishDialog } from "./publish-dialog";
import { usePrepareReview } from "./use-publish";

interface PublishButtonProps {
  flowId: string;
  /** Saves the draft now, and rejects if it could not. */
  save(): Promise<unknown>;
  onSelectStep?(key: string): void;
}

export function PublishButton({ flowId, save, onSelectStep }: PublishButtonProps) {
  const { settleBreakages } = useTesting();
  const {
    mutate,
    data: review,
    isPending,
    reset,
  } = usePrepareReview(flowId, () => Promise.all([save(), settleBreakages()]));
  return (
    <>
      <LiveState flowId={flowId} />
      <ForEditors>
        <Button
          variant="primary"
          loading={isPending}
          onClick={() => mutate(undefined, { onError: (error) => toastError("Could not publish", error) })}
        >
          Publish
        </Button>
      </ForEditors>
      {review && <PublishDialog review={review} onClose={reset} onSelectStep={onSelectStep} />}
    </>
  );
}
