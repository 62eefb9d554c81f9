"use client";

import { useEffect, useEffectEvent } from "react";
import { ForEditors } from "@/components/account/use-role";
import { usePanels } from "@/components/editor/panels";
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
  const carryOn = usePanels((panels) => panels.carryOn);
  function close() {
    reset();
    usePanels.setState({ carryOn: null });
  }
  const open = () => mutate(undefined, { onError: (error) => (close(), toastError("Could not publish", error)) });
  const openForRuns = useEffectEvent(open);
  useEffect(() => {
    if (!carryOn) return;
    openForRuns();
    return () => usePanels.setState({ carryOn: null });
  }, [carryOn]);
  return (
    <>
      <LiveState flowId={flowId} />
      <ForEditors>
        <Button variant="primary" loading={isPending} onClick={open}>
          Publish
        </Button>
      </ForEditors>
      {review && <PublishDialog review={review} carryOn={carryOn ?? []} onClose={close} onSelectStep={onSelectStep} />}
    </>
  );
}
