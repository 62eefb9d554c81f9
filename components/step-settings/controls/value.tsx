import { Textarea, Tooltip } from "@/components/ui";
import { stringifyJson } from "@/lib/flow/json-text";
import { solePlaceholder } from "@/lib/flow/template";
import { Setting, withNote } from "@/components/fields/setting";
import { keptAsText, readValue, typeName, writeValue } from "../text/values";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

const TAG = "flex h-7 w-14 shrink-0 items-center justify-center rounded-md font-mono text-2xs text-faint";

/** The type that the text is read as. Where the text could be either, pressing it switches between text and JSON. */
export function TypeTag({
  text,
  isTemplate,
  onChange,
}: {
  text: string;
  isTemplate?: boolean;
  onChange(text: string): void;
}) {
  const value = readValue(text);
  const isText = typeof value === "string";
  if (isText && typeof readValue(value) === "string") {
    const keepsType = isTemplate && solePlaceholder(value);
    return (
      <Tooltip content={keepsType && "Keeps the type of what it finds"}>
        <span className={TAG}>{text && (keepsType ? "as is" : "text")}</span>
      </Tooltip>
    );
  }
  const action = `Read as ${isText ? typeName(readValue(value)) : "text"}`;
  return (
    <Tooltip content={action}>
      <button
        type="button"
        aria-label={`${typeName(value)}. ${action}`}
        className={`${TAG} underline decoration-dotted underline-offset-2 hover:bg-active hover:text-fg`}
        onClick={() => onChange(isText ? value : stringifyJson(text))}
      >
        {typeName(value)}
      </button>
    </Tooltip>
  );
}

/** Any JSON value, in which nothing is a template. */
export function ValueControl(props: ControlProps) {
  const { typed, refusal, type } = useTyped(props, {
    write: (value) => (value === undefined ? "" : writeValue(value) || '""'),
    read: (text) => (text === "" ? undefined : readValue(text)),
  });
  return (
    <Setting {...withNote(withNote(props.frame, "warning", keptAsText(typed)), "error", refusal)}>
      <div className="flex items-start gap-1">
        <Textarea
          mono
          rows={1}
          className="min-h-7 resize-none py-1.25"
          placeholder="null"
          value={typed}
          onChange={({ target }) => type(target.value)}
        />
        <TypeTag text={typed || "null"} onChange={type} />
      </div>
    </Setting>
  );
}
