import { Button, CopyButton, Field, Input } from "@/components/ui";

/** A token or a link that the server keeps only a hash of. */
export function ShownOnce({
  label,
  value,
  help,
  onDone,
}: Record<"label" | "value" | "help", string> & { onDone(): void }) {
  return (
    <div className="flex flex-col gap-4">
      <Field label={label} help={`Copy it now: it is not shown again. ${help}`}>
        <div className="flex gap-1.5">
          <Input mono readOnly autoFocus value={value} className="h-8" onFocus={({ target }) => target.select()} />
          <CopyButton variant="secondary" size="lg" text={value} />
        </div>
      </Field>
      <Button variant="primary" size="lg" onClick={onDone}>
        Done
      </Button>
    </div>
  );
}
