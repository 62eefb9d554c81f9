import Link from "next/link";
import { JsonEditor } from "@/components/code-editor";
import { Setting } from "@/components/fields/setting";
import { FlowSelect } from "@/components/resources/flow-select";
import type { ControlProps } from "./control";

export function FlowControl({ frame, value, onChange }: ControlProps) {
  const id = typeof value === "string" && value ? value : undefined;
  const aside = id && (
    <Link
      href={`/flows/${id}`}
      target="_blank"
      prefetch={false}
      className="rounded text-xs text-accent hover:underline"
    >
      Open
    </Link>
  );
  return (
    <FlowSelect
      {...{ ...frame, aside, onChange }}
      value={id}
      describe={({ published }) => (published ? `Version ${published.version} is live` : "Not published")}
    />
  );
}

export const TemplateJsonControl = ({ frame, value, draftId, onChange }: ControlProps) => (
  <Setting {...frame} group>
    <JsonEditor templates label={frame.label} lines={{ min: 3, max: 20 }} {...{ draftId, value, onChange }} />
  </Setting>
);
