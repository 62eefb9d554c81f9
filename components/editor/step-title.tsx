import { Tooltip } from "@/components/ui";
import { stepOf } from "@/lib/editor";
import { definitionOf } from "@/lib/steps";
import { useEditorState, useReadOnly } from "./editor-context";
import { KindIcon } from "./kind-icon";
import { usePanels } from "./panels";

/** A step's icon, its name as on its card, and its kind and key. Pressing the name renames it. */
export function StepTitle({ stepKey }: { stepKey: string }) {
  const kind = useEditorState((state) => stepOf(state, stepKey)?.kind);
  const name = useEditorState((state) => stepOf(state, stepKey)?.name);
  const readOnly = useReadOnly();
  if (!kind) return null;
  return (
    <h2 className="flex min-w-0 items-center gap-1">
      <KindIcon kind={kind} />
      <Tooltip content="Rename" shortcut="F2">
        <button
          type="button"
          disabled={readOnly}
          className="truncate rounded px-1 py-0.5 font-semibold enabled:hover:bg-active"
          onClick={() => usePanels.setState({ renaming: stepKey })}
        >
          {name || stepKey}
        </button>
      </Tooltip>
      <span className="truncate text-xs text-faint">
        {definitionOf({ kind }).label}
        {name && name !== stepKey && (
          <>
            {" · "}
            <code>{stepKey}</code>
          </>
        )}
      </span>
    </h2>
  );
}
