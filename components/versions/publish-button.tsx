"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { ForEditors } from "@/components/account/use-role";
import { Badge, Button, toastError } from "@/components/ui";
import { PublishDialog } from "./publish-dialog";
import { versionsQuery } from "./queries";
import { usePrepareReview } from "./use-publish";
import { WaitingBadge } from "./waiting";

interface PublishButtonProps {
  flowId: string;
  /** Saves the draft now, and rejects if it could not. */
  save(): Promise<unknown>;
  onSelectStep?(key: string): void;
}

export function PublishButton({ flowId, save, onSelectStep }: PublishButtonProps) {
  const { mutate, data: review, isPending, reset } = usePrepareReview(flowId, save);
  const live = useInfiniteQuery(versionsQuery(flowId)).data?.pages[0]?.data.find(({ isPublished }) => isPublished);
  return (
    <>
      {live && (
        <Badge tone="success" title="Triggers run this version" className="mx-1">
          v{live.version} live
        </Badge>
      )}
      {live && <WaitingBadge flowId={flowId} />}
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
