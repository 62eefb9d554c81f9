import { TemplateInput } from "@/components/code-editor";
import { Input, Textarea } from "@/components/ui";
import { Setting, withNote } from "@/components/fields/setting";
import { readValue, writeText } from "../text/values";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

export const PLAIN_TEXT = { write: writeText, read: (text: string) => text || undefined };

/** Spaces around the text are not saved. */
export function TextControl({ isProse, ...props }: ControlProps & { isProse?: boolean }) {
  const { typed, refusal, type } = useTyped(props, { write: writeText, read: (text) => text.trim() || undefined });
  return (
    <Setting {...withNote(props.frame, "error", refusal)} {...(isProse && { width: "long" })}>
      <Input
        mono={!isProse}
        value={typed}
        placeholder={props.placeholder}
        onChange={({ target }) => type(target.value)}
      />
    </Setting>
  );
}

export function LongTextControl(props: ControlProps) {
  const { typed, refusal, type } = useTyped(props, PLAIN_TEXT);
  return (
    <Setting {...withNote(props.frame, "error", refusal)} width="line">
      <Textarea rows={2} value={typed} placeholder={props.placeholder} onChange={({ target }) => type(target.value)} />
    </Setting>
  );
}

export function TemplateControl({ multiline, ...props }: ControlProps & { multiline?: boolean }) {
  const { frame, schema, placeholder, allowsSecrets } = props;
  const { typed, refusal, type } = useTyped(props, {
    write: writeText,
    // A field that also takes a number or an array gets one when that is what was typed.
    read(text) {
      const value = readValue(text);
      const isTaken = typeof value !== "string" && value !== null && schema?.safeParse(value).success;
      return isTaken ? value : text || undefined;
    },
  });
  return (
    <Setting {...withNote(frame, "error", refusal)} width={multiline ? "line" : "long"}>
      <TemplateInput {...{ placeholder, allowsSecrets, multiline }} value={typed} onChange={type} />
    </Setting>
  );
}

export const TemplateTextControl = (props: ControlProps) => <TemplateControl {...props} multiline />;
