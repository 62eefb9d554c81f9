import type { ComponentProps } from "react";
import type { z } from "zod";
import { Setting, withNote } from "@/components/fields/setting";
import { refusalOf } from "@/components/fields/refusal";
import { Input } from "@/components/ui";
import { resourceNameSchema } from "@/lib/sdk/resources";

interface NameFieldProps extends ComponentProps<"input"> {
  value: string;
  schema?: z.ZodType;
  help: string;
}

/** The name of a new resource. */
export function NameField({ schema = resourceNameSchema, help, ...input }: NameFieldProps) {
  const frame = { label: "Name", help: `${help} The name cannot be changed later.` };
  return (
    <Setting {...withNote(frame, "error", input.value.trim() && refusalOf(schema, input.value))}>
      <Input mono required autoFocus {...input} />
    </Setting>
  );
}
