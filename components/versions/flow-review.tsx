import { useMemo, type ReactNode } from "react";
import { DiffView } from "@/components/data-view";
import { DIFF_BOX, DiffLine } from "@/components/data-view/diff-line";
import { KindIcon } from "@/components/editor/kind-icon";
import { useResources } from "@/components/resources/kinds";
import { Badge, Disclosure } from "@/components/ui";
import { flowChanges, hasChanges, type StepChange } from "@/lib/editor/review/changes";
import { reachChanges } from "@/lib/editor/review/reach";
import type { Flow } from "@/lib/flow/schema";
import { ReachList } from "./reach-list";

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
export function FlowReview({ before, after }: { before: Flow | undefined; after: Flow }) {
  const { items: scripts } = useResources("scripts");
  const changes = useMemo(() => flowChanges(before, after), [before, after]);
  const reach = useMemo(() => reachChanges(before, after, scripts), [before, after, scripts]);
  const { steps, addedEdges, removedEdges, settings } = changes;
  return (
    <div className="flex flex-col gap-5">
      <Section title="What it may touch">
        <ReachList reach={reach} />
      </Section>
      {!hasChanges(changes) && (
        <Section title="Steps">
          <p className="text-xs text-muted">No step, code, edge or setting differs.</p>
        </Section>
      )}
      {steps.length > 0 && (
        <Section title="Steps">
          <ul className="divide-y rounded-lg border">
            {steps.map((change, at) => (
              <StepReview key={change.step.key} {...change} isOpen={!!before && at < OPEN_AT_FIRST} />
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

function StepReview({ step, change, before, after, isOpen }: StepChange & { isOpen: boolean }) {
  const { label, tone } = CHANGES[change];
  const isBare = Object.keys({ ...before, ...after }).length === 0;
  return (
    <li className="px-2 py-1">
      <Disclosure
        defaultOpen={isOpen && change !== "removed" && !isBare}
        title={
          <>
            <KindIcon kind={step.kind} className="mr-1" />
            <span className="font-mono text-fg">{step.key}</span>
          </>
        }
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
