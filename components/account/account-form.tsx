import { useMutation } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { Button, Field, Input, Notice } from "@/components/ui";

interface AccountFormProps<Name extends string> {
  /** The words on the button. */
  action: string;
  onSubmit(values: Record<Name, string>): Promise<unknown>;
  children?: ReactNode;
}

/** Reads its fields by name when it is sent, so it takes whatever a password manager put in them. */
export function AccountForm<Name extends string>({ action, onSubmit, children }: AccountFormProps<Name>) {
  const { mutate, error, isPending } = useMutation({ mutationFn: onSubmit, gcTime: 0 });
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<Name, string>);
      }}
    >
      {children}
      {error && <Notice tone="danger">{error.message}</Notice>}
      <Button type="submit" variant="primary" size="lg" loading={isPending}>
        {action}
      </Button>
    </form>
  );
}

export function Entry({ label, help, ...props }: ComponentProps<typeof Input> & { label: string; help?: string }) {
  return (
    <Field label={label} help={help}>
      <Input required className="h-8 read-only:text-muted" {...props} />
    </Field>
  );
}
