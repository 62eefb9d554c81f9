import { ExpressionInput } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";
import { PLAIN_TEXT } from "./text";

function ExpressionControl({ language, ...props }: ControlProps & { language: "javascript" | "jsonata" }) {
  const { frame, placeholder, draftId } = props;
  const { typed, refusal, type } = useTyped(props, PLAIN_TEXT);
  return (
    <Setting {...withNote(frame, "error", refusal)} group>
      <ExpressionInput
        {...{ language, placeholder }}
        label={frame.label}
        modelId={draftId}
        value={typed}
        onChange={type}
      />
    </Setting>
  );
}

export const JavaScriptControl = (props: ControlProps) => <ExpressionControl {...props} language="javascript" />;
export const JsonataControl = (props: ControlProps) => <ExpressionControl {...props} language="jsonata" />;
