"use client";

import { useMutation } from "@tanstack/react-query";
import { useId, useRef, type KeyboardEvent, type ReactNode, type SubmitEvent } from "react";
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
  /** It is `onSubmit` that closes the dialog, if it will. */
  staysOpen?: boolean;
  /** Another thing to do with a valid form, which leaves it open. */
  second?: { label: string; icon?: ReactNode; run(): Promise<unknown> };
  /** Shown over the buttons, unless an error is. */
  notice?: ReactNode;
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

export function FormDialog(props: FormDialogProps) {
  const { action, isChanged, onSubmit, staysOpen, second, notice, onClose, footnote, children, ...frame } = props;
  const form = useRef<HTMLFormElement>(null);
  const id = useId();
  // The closure may hold a credential, which the cache must not outlive the dialog with.
  const { mutate, isPending, error, variables } = useMutation({
    mutationFn: async (button: "first" | "second") => (button === "first" ? onSubmit() : second?.run()),
    onSuccess: (_, button) => void (button === "first" && !staysOpen && onClose()),
    gcTime: 0,
  });

  async function close() {
    if (!isChanged || (await confirm(DISCARD))) onClose();
  }

  function press(button: "first" | "second") {
    if (isPending || !form.current?.reportValidity()) return;
    // A control that refuses its text still holds its last good value, which is not what the person sees.
    const refusal = form.current.querySelector("[role=alert]");
    refusal?.scrollIntoView({ block: "nearest" });
    refusal?.parentElement?.querySelector<HTMLElement>("input, textarea")?.focus();
    if (!refusal) mutate(button);
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    // React hands the event of a dialog opened from this one on to this form.
    if (event.target === event.currentTarget && action) press("first");
  }

  const footer = (
    <div className="flex w-full flex-wrap items-center justify-end gap-2">
      {error && (
        <Notice tone="danger" className="mb-1 w-full">
          {error.message}
        </Notice>
      )}
      {!error && notice}
      {second && (
        <Button
          className="mr-auto"
          icon={second.icon}
          loading={isPending && variables === "second"}
          onClick={() => press("second")}
        >
          {second.label}
        </Button>
      )}
      <Button onClick={close}>{action && (isChanged || !notice) ? "Cancel" : "Done"}</Button>
      {action && (
        <Button type="submit" form={id} variant="primary" loading={isPending && variables === "first"}>
          {action}
        </Button>
      )}
    </div>
  );
  return (
    <Dialog open onOpenChange={close} footer={footer} {...frame}>
      {/* With its controls disabled, the form itself takes the focus, so that keys can scroll it. */}
      <form ref={form} id={id} onSubmit={submit} tabIndex={action ? undefined : 0} className="rounded-md">
        <fieldset disabled={!action} className={cn(SETTING_LINES, "min-w-0 [&_button:disabled]:pointer-events-none")}>
          {children}
        </fieldset>
      </form>
      {footnote && <div className="mt-4 border-t pt-4">{footnote}</div>}
    </Dialog>
  );
}
