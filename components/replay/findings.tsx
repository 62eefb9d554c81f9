import { CircleCheck, CircleDashed, CircleX, Diff } from "lucide-react";
import { ChangeView } from "@/components/data-view/diff-view";
import { Badge, Button, Notice } from "@/components/ui";
import type { Path } from "@/lib/flow/json";
import type { Comparison, Finding } from "@/lib/sdk";

const RUN_VERDICTS = {
  same: { label: "Same", tone: "success", icon: <CircleCheck /> },
  changed: { label: "Changed", tone: "warning", icon: <Diff /> },
  incomplete: { label: "Incomplete", tone: "neutral", icon: <CircleDashed /> },
} as const;

const FAILED = { label: "Failed", tone: "danger", icon: <CircleX /> } as const;
const TEST_VERDICTS = { same: { ...RUN_VERDICTS.same, label: "Passed" }, changed: FAILED, incomplete: FAILED };

export function Verdict({ verdict, isTest }: { verdict: Comparison["verdict"]; isTest?: boolean }) {
  const { label, ...look } = (isTest ? TEST_VERDICTS : RUN_VERDICTS)[verdict];
  return <Badge {...look}>{label}</Badge>;
}

/** The opening of a path is already in the finding's sentence. A request keeps its number unless it is the first. */
function ownPath({ about }: Finding, path: Path): Path {
  if (about === "output") return path;
  if (about === "settings") return path.slice(1);
  return path.slice(about === "request" && path[2] === 0 ? 3 : 2);
}

interface FindingsProps {
  comparison: Comparison;
  /** Offered beside each value that was there before and after. */
  onIgnore?(path: Path): void;
}

/** What went differently in one replay or test. */
export function Findings({ comparison: { findings, ignored }, onIgnore }: FindingsProps) {
  return (
    <div className="flex flex-col gap-3 text-xs">
      {findings.map((finding, at) => (
        <div key={at} className="flex flex-col gap-1.5">
          {finding.about === "request" || finding.about === "settings" || finding.changes.length === 0 ? (
            <Notice tone="warning">{finding.message}</Notice>
          ) : (
            <p className="font-medium">{finding.message}</p>
          )}
          {finding.changes.map((change, index) => (
            <div key={index} className="flex items-end gap-2 *:first:min-w-0 *:first:flex-1">
              <ChangeView {...change} path={ownPath(finding, change.path)} />
              {onIgnore && change.before !== undefined && change.after !== undefined && (
                <Button size="sm" variant="ghost" onClick={() => onIgnore(change.path)}>
                  Ignore
                </Button>
              )}
            </div>
          ))}
        </div>
      ))}
      {findings.length === 0 && <p className="text-faint">No differences.</p>}
      {findings.some(({ about }) => about === "request") && (
        <p className="text-faint">Nothing was sent. A request that differs was given the recorded answer.</p>
      )}
      {ignored.length > 0 && (
        <p className="wrap-anywhere text-faint">
          Ignored: <code>{ignored.join(", ")}</code>
        </p>
      )}
    </div>
  );
}
