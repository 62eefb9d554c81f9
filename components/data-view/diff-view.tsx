"use client";

import { useMemo } from "react";
import { cn } from "@/components/ui";
import { jsonChanges, type JsonChange } from "@/lib/flow/json-changes";
import { formatPath, type Json } from "@/lib/flow/json";
import { DiffLine, DIFF_BOX } from "./diff-line";
import { TextDiff } from "./text-diff";
import { previewOf, take } from "./values";

const MAX_CHANGES = 100;

interface DiffViewProps {
  before: Json;
  after: Json;
  /** What the two sides are, such as "Preview" and "Server". */
  beforeLabel?: string;
  afterLabel?: string;
  className?: string;
}

/** Each place where two values differ. It is as tall as its content. */
export function DiffView({ before, after, beforeLabel, afterLabel, className }: DiffViewProps) {
  const changes = useMemo(() => take(jsonChanges(before, after), MAX_CHANGES + 1), [before, after]);
  return (
    <div className={cn("flex flex-col gap-2 text-xs", className)}>
      {beforeLabel && afterLabel && (
        <p className="flex gap-3 font-medium">
          <span className="text-danger">− {beforeLabel}</span>
          <span className="text-success">+ {afterLabel}</span>
        </p>
      )}
      {changes.length === 0 && <p className="text-faint">No differences.</p>}
      {changes.slice(0, MAX_CHANGES).map((change, at) => (
        <ChangeView key={at} {...change} />
      ))}
      {changes.length > MAX_CHANGES && <p className="text-faint">These are the first {MAX_CHANGES} differences.</p>}
    </div>
  );
}

const isText = (value?: Json): value is string | undefined => value === undefined || typeof value === "string";
const isLong = (text = "") => text.length > 60 || text.includes("\n");

export function ChangeView({ path, before, after }: JsonChange) {
  return (
    <div>
      {path.length > 0 && <p className="mb-1 truncate font-mono text-muted">{formatPath(path)}</p>}
      {isText(before) && isText(after) && (isLong(before) || isLong(after) || path.at(-1) === "code") ? (
        <TextDiff before={before ?? ""} after={after ?? ""} />
      ) : (
        <div className={DIFF_BOX}>
          {before !== undefined && <DiffLine sign="-">{previewOf(before, 600)}</DiffLine>}
          {after !== undefined && <DiffLine sign="+">{previewOf(after, 600)}</DiffLine>}
        </div>
      )}
    </div>
  );
}
