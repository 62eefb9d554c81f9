import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { useState } from "react";
import { api } from "@/components/account/api";
import { Button, Checkbox, Dialog, Notice } from "@/components/ui";
import { messageOf } from "@/lib/flow/step-error";
import type { Use } from "@/lib/sdk";

/** A removal or a lower role, which waits for an answer. */
export interface RightsLoss {
  title: string;
  description: string;
  /** The verb on the button that says yes. */
  action: string;
  /** The published flows that run as the person, and what would be left to them. */
  flows: Use[];
  rightsLeft: string;
  /** Nobody can take flows over from themselves. */
  isMe: boolean;
  apply(): Promise<unknown>;
}

export function LoseRightsDialog({ loss, onClose }: { loss: RightsLoss; onClose(): void }) {
  const { title, description, action, flows, rightsLeft, isMe, apply } = loss;
  const queries = useQueryClient();
  const [takesOver, setTakesOver] = useState(false);
  const [taken] = useState(() => new Set<string>());
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      // First, so that no run falls between the two.
      for (const { id, name } of takesOver ? flows.filter((flow) => !taken.has(flow.id)) : []) {
        await api.flows.takeOver(id).catch((cause: unknown) => {
          throw new Error(`${name} could not be taken over. ${messageOf(cause)}`);
        });
        taken.add(id);
      }
      await apply();
    },
    onSuccess: onClose,
    onSettled: () => void queries.invalidateQueries({ queryKey: ["flows"] }),
  });

  return (
    <Dialog
      open
      role="alertdialog"
      size="sm"
      onOpenChange={onClose}
      {...{ title, description }}
      className="flex flex-col gap-3"
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" loading={isPending} onClick={() => mutate()}>
            {action}
          </Button>
        </>
      }
    >
      {(flows.length > 0 || error) && (
        <>
          {flows.length > 0 && (
            <>
              <p className="text-muted">
                These published flows run as {isMe ? "you" : "them"}, and{" "}
                {takesOver ? "will run as you" : `will go on with only ${rightsLeft}`}.
              </p>
              <ul
                aria-label="Their flows"
                className="max-h-48 shrink-0 divide-y overflow-y-auto rounded-lg border text-xs"
              >
                {flows.map(({ id, name }) => (
                  <li key={id} className="flex h-8 items-center gap-2 px-3">
                    <Workflow className="text-faint" />
                    <a href={`/flows/${id}/versions`} target="_blank" className="truncate rounded hover:underline">
                      {name}
                    </a>
                  </li>
                ))}
              </ul>
              {!isMe && (
                <Checkbox checked={takesOver} onChange={setTakesOver}>
                  Take them over. No draft is published.
                </Checkbox>
              )}
            </>
          )}
          {error && <Notice tone="danger">{error.message}</Notice>}
        </>
      )}
    </Dialog>
  );
}
