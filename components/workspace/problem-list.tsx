import { CircleAlert, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Button, cn, LIST_ITEM, plural, Popover } from "@/components/ui";
import { detailOf, type EditorProblem } from "@/lib/editor/problems";
import { useEditorState } from "@/components/editor/editor-context";

const ICONS = { error: <CircleAlert className="text-danger" />, warning: <TriangleAlert className="text-warning" /> };

export function ProblemList({ onShowStep }: { onShowStep(key: string): void }) {
  const problems = useEditorState((state) => state.problems);
  const [open, setOpen] = useState(false);
  if (problems.length === 0) return null;
  const counts = (["error", "warning"] as const)
    .map((severity) => ({ severity, count: problems.filter((problem) => problem.severity === severity).length }))
    .filter(({ count }) => count > 0);
  function show({ step }: EditorProblem) {
    setOpen(false);
    if (step) onShowStep(step);
  }
  return (
    <Popover
      label="Problems"
      align="end"
      open={open}
      onOpenChange={setOpen}
      className="max-h-[min(28rem,80vh)] w-104 p-1"
      trigger={
        <Button
          variant="ghost"
          className="gap-2 text-xs tabular-nums"
          aria-label={`Problems: ${counts.map(({ severity, count }) => plural(count, severity)).join(", ")}`}
        >
          {counts.map(({ severity, count }) => (
            <span key={severity} className="flex items-center gap-1">
              {ICONS[severity]}
              {count}
            </span>
          ))}
        </Button>
      }
    >
      <p className="px-2 py-1 text-2xs font-medium text-faint">Errors block Publish. Nothing here blocks saving.</p>
      <ul>
        {open &&
          problems.map((problem, at) => (
            <li key={at}>
              <button
                type="button"
                onClick={() => show(problem)}
                className={cn(
                  LIST_ITEM,
                  "w-full items-start py-1.5 text-left text-xs wrap-anywhere hover:bg-hover focus-visible:bg-active",
                )}
              >
                <span className="mt-px">{ICONS[problem.severity]}</span>
                <span>
                  {problem.step && (
                    <span className="block font-medium">
                      {problem.step}
                      {problem.field && <span className="font-normal text-faint"> · {problem.field}</span>}
                    </span>
                  )}
                  <span className="text-muted">{detailOf(problem)}</span>
                </span>
              </button>
            </li>
          ))}
      </ul>
    </Popover>
  );
}
