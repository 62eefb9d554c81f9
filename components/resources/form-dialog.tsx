"use client";

import { useMutation } from "@tanstack/react-query";
import { useId, type KeyboardEvent, type ReactNode, type SubmitEvent } from "react";
import { SETTING_LINES } from "@/components/fields/setting";
import { Button, cn, confirm, Dialog, Notice } from "@/components/ui";

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  size?: "md" | "lg";
  /** The verb on the button that submits. Without one, the form is only to read. */
  action: string | undefined;
  /** Closing would lose what was typed, so it asks first. */
  isChanged: boolean;
  /** When it rejects, the dialog stays open and shows why. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  /** Shown under the fields. */
  footnote?: ReactNode;
  children: ReactNode;
}

/** For a text area that usually holds one line. Shift+Enter breaks the line. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export const DISCARD = {
  title: "Discard your changes?",
  description: "They are not saved.",
  action: "Discard",
  danger: true,
};

export function FormDialog({ action, isChanged, onSubmit, onClose, footnote, children, ...frame }: FormDialogProps) {
  const id = useId();
  // The closure may hold a credential, which the cache must not outlive the dialog with.
  const { mutate, isPending, error } = useMutation({ mutationFn: onSubmit, onSuccess: () => onClose(), gcTime: 0 });

  async function close() {
    if (!isChanged || (await confirm(DISCARD))) onClose();
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    // React hands the event of a dialog opened from this one on to this form.
    if (event.target !== event.currentTarget) return;
    // A control that refuses its text still holds its last good value, which is not what the person sees.
    const refusal = event.currentTarget.querySelector("[role=alert]");
    refusal?.scrollIntoView({ block: "nearest" });
    refusal?.parentElement?.querySelector<HTMLElement>("input, textarea")?.focus();
    if (!refusal && action) mutate();
  }

  const footer = (
    <div className="flex w-full flex-wrap items-center justify-end gap-2">
      {error && (
        <Notice tone="danger" className="mb-1 w-full">
          {error.message}
        </Notice>
      )}
      <Button onClick={close}>{action ? "Cancel" : "Done"}</Button>
      {action && (
        <Button type="submit" form={id} variant="primary" loading={isPending}>
          {action}
        </Button>
      )}
    </div>
  );
  return (
    <Dialog open onOpenChange={close} footer={footer} {...frame}>
      {/* With its controls disabled, the form itself takes the focus, so that keys can scroll it. */}
      <form id={id} onSubmit={submit} tabIndex={action ? undefined : 0} className="rounded-md">
        <fieldset disabled={!action} className={cn(SETTING_LINES, "min-w-0 [&_button:disabled]:pointer-events-none")}>
          {children}
        </fieldset>
      </form>
      {footnote && <div className="mt-4 border-t pt-4">{footnote}</div>}
    </Dialog>
  );
}
