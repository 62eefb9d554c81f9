import { FileCode, Wrench } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { DiffView } from "@/components/data-view";
import { DIFF_BOX, DiffLine } from "@/components/data-view/diff-line";
import { KindIcon } from "@/components/editor/kind-icon";
import { Badge, Disclosure, Notice } from "@/components/ui";
import { flowChanges, hasChanges } from "@/lib/editor/review/changes";
import { codeChanges, type CodeChange } from "@/lib/editor/review/code-changes";
import { reachChanges, type Reviewed } from "@/lib/editor/review/reach";
import { readable } from "@/lib/editor/review/readable";
import { jsonEqual } from "@/lib/flow/json";
import { ReachList } from "./reach-list";
import { useCalledFlows } from "./use-called-flows";

const OPEN_AT_FIRST = 8;

const CHANGES = {
  added: { label: "Added", tone: "success" },
  removed: { label: "Removed", tone: "danger" },
  changed: { label: "Changed", tone: "info" },
} as const;

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <h3 className="text-xs font-medium">{title}</h3>
      {children}
    </section>
  );
}

/** How one flow differs from another, and what it may touch. With no `before`, everything is new. */
export function FlowReview({ before, after }: { before: Reviewed | undefined; after: Reviewed }) {
  const changes = useMemo(() => flowChanges(before?.flow, after.flow), [before, after]);
  const code = useMemo(() => codeChanges(before?.frozen ?? [], after.frozen), [before, after]);
  const { data: called, error } = useCalledFlows(before, after);
  const reach = useMemo(() => reachChanges(before, after, called), [before, after, called]);
  const { steps, addedEdges, removedEdges, settings } = changes;
  return (
    <div className="flex flex-col gap-5">
      <Section title="What it may touch">
        <ReachList reach={reach} called={called} frozen={[...after.frozen, ...(before?.frozen ?? [])]} />
        {error && (
          <Notice tone="warning">What the flows that it calls may touch could not be read. {error.message}</Notice>
        )}
      </Section>
      {!hasChanges(changes) && code.length === 0 && (
        <Section title="Steps">
          <p className="text-xs text-muted">No step, code, edge or setting differs.</p>
        </Section>
      )}
      {steps.length > 0 && (
        <Section title="Steps">
          <ul className="divide-y rounded-lg border">
            {steps.map((change, at) => (
              <ChangeReview
                key={change.step.key}
                change={change.change}
                before={readable(change.step, change.before, called)}
                after={readable(change.step, change.after, called)}
                isOpen={!!before && at < OPEN_AT_FIRST}
              >
                <KindIcon kind={change.step.kind} className="mr-1" />
                <span className="font-mono text-fg">{change.step.key}</span>
              </ChangeReview>
            ))}
          </ul>
        </Section>
      )}
      {code.length > 0 && (
        <Section title="Saved scripts and tools">
          <ul className="divide-y rounded-lg border">
            {code.map((change, at) => (
              <ChangeReview key={change.id} {...change} isOpen={!!before && at < OPEN_AT_FIRST}>
                {change.kind === "script" ? <FileCode className="mr-1" /> : <Wrench className="mr-1" />}
                <span className="text-fg">{change.name}</span>
              </ChangeReview>
            ))}
          </ul>
        </Section>
      )}
      {before && addedEdges.length + removedEdges.length > 0 && (
        <Section title="Edges">
          <div className={DIFF_BOX}>
            {(["-", "+"] as const).flatMap((sign) =>
              (sign === "-" ? removedEdges : addedEdges).map((edge) => (
                <DiffLine key={edge} sign={sign}>
                  {edge}
                </DiffLine>
              )),
            )}
          </div>
        </Section>
      )}
      {settings && (
        <Section title="Flow settings">
          <DiffView {...settings} />
        </Section>
      )}
    </div>
  );
}

interface ChangeReviewProps extends Pick<CodeChange, "change" | "before" | "after"> {
  isOpen: boolean;
  /** Says what changed. */
  children: ReactNode;
}

function ChangeReview({ change, before, after, isOpen, children }: ChangeReviewProps) {
  const { label, tone } = CHANGES[change];
  const isBare = jsonEqual(before, after);
  return (
    <li className="px-2 py-1">
      <Disclosure
        defaultOpen={isOpen && change !== "removed" && !isBare}
        title={children}
        summary={
          <Badge tone={tone} className="mr-1 ml-auto">
            {label}
          </Badge>
        }
      >
        <div className="px-1 pb-2">
          {isBare ? (
            <p className="text-xs text-faint">Every setting has its default.</p>
          ) : (
            <DiffView before={before} after={after} />
          )}
        </div>
      </Disclosure>
    </li>
  );
}
