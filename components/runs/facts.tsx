import type { ReactNode } from "react";

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="divide-y px-4 text-xs">
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== undefined && (
            <div key={name} className="flex h-9 items-center justify-between gap-4">
              <dt className="shrink-0 text-muted">{name}</dt>
              <dd className="flex min-w-0 items-center gap-1 tabular-nums">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
