import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/components/account/api";
import { FormInputs } from "@/components/forms/form-inputs";
import { Button, Dialog, Field, Notice, Textarea } from "@/components/ui";
import { readForm } from "@/lib/flow/form";
import type { Json, JsonObject } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import type { RunWait } from "@/lib/sdk";

interface AnswerProps {
  runId: string;
  wait: RunWait;
  onClose(): void;
}

/** `mutate` takes a function, so that text which is not JSON fails like any other answer. */
export function useAnswer(runId: string, { step, passes, since }: RunWait, onDone?: () => void) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: async (read: () => Json) => api.waits.answer(runId, { step, passes, since, answer: read() }),
    onSuccess: onDone,
    onSettled: () => client.invalidateQueries({ queryKey: ["runs"] }),
  });
}

export const titleOf = ({ question, step }: RunWait): string => question?.title.trim() || `Approval at ${step}`;

function ApprovalDialog({ runId, wait, onClose }: AnswerProps) {
  const { message = "", fields = [] } = wait.question ?? {};
  const [values, setValues] = useState<JsonObject>({});
  const [faults, setFaults] = useState(new Map<string, string>());
  const { mutate, isPending, error } = useAnswer(runId, wait, onClose);

  function answer(approved: boolean) {
    const read = readForm(fields, values, { mayBeEmpty: !approved });
    setFaults(read.faults);
    if (read.faults.size === 0) mutate(() => ({ approved, values: read.values }));
  }

  const footer = (
    <>
      <Button disabled={isPending} onClick={() => answer(false)}>
        Reject
      </Button>
      <Button variant="primary" disabled={isPending} onClick={() => answer(true)}>
        Approve
      </Button>
    </>
  );
  return (
    <Dialog open size="sm" title={titleOf(wait)} onOpenChange={onClose} footer={footer}>
      {/* It takes the focus, so that no key answers by accident. */}
      <div tabIndex={0} role="group" aria-label="Request" className="flex flex-col gap-4 outline-none">
        {message && <p className="whitespace-pre-wrap wrap-anywhere text-muted">{message}</p>}
        <FormInputs {...{ fields, values, faults }} onChange={setValues} />
        {error && <Notice tone="danger">{error.message}</Notice>}
      </div>
    </Dialog>
  );
}

function CallbackDialog({ runId, wait, onClose }: AnswerProps) {
  const [text, setText] = useState("{}");
  const { mutate, isPending, error } = useAnswer(runId, wait, onClose);
  const footer = (
    <Button variant="primary" loading={isPending} onClick={() => mutate(() => parseJson(text))}>
      Send
    </Button>
  );
  return (
    <Dialog open size="sm" title={`Answer ${wait.step}`} onOpenChange={onClose} footer={footer}>
      <Field label="Body" help="JSON. It becomes the step's output." error={error?.message}>
        <Textarea mono rows={6} value={text} onChange={({ target }) => setText(target.value)} />
      </Field>
    </Dialog>
  );
}

export const AnswerDialog = (props: AnswerProps) =>
  props.wait.kind === "approval" ? <ApprovalDialog {...props} /> : <CallbackDialog {...props} />;
