import { Paperclip } from "lucide-react";
import { useRef, useState } from "react";
import { api } from "@/components/account/api";
import { Button, Spinner, toastError, useFieldControl } from "@/components/ui";
import { isFile } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";

/** Stores the file that is chosen, and gives its value. */
export function FileInput({ value, onChange }: { value?: Json; onChange(value: Json): void }) {
  const picker = useRef<HTMLInputElement>(null);
  const [isBusy, setIsBusy] = useState(false);
  function store(file: File) {
    setIsBusy(true);
    api.files
      .upload(file, file.name)
      .then(onChange, (error: unknown) => toastError(`${file.name} could not be stored`, error))
      .finally(() => setIsBusy(false));
  }
  return (
    <div className="flex min-w-0 items-center gap-2">
      <Button
        {...useFieldControl()}
        icon={isBusy ? <Spinner /> : <Paperclip />}
        disabled={isBusy}
        onClick={() => picker.current?.click()}
      >
        Choose a file
      </Button>
      <span className="truncate text-xs text-muted">{isFile(value) && value.filename}</span>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) store(target.files[0]);
          target.value = "";
        }}
      />
    </div>
  );
}
