"use client";

import { useMemo } from "react";
import { DIFF_BOX, DiffLine } from "./diff-line";
import { textHunks } from "./text-hunks";

export function TextDiff({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(() => textHunks(before, after), [before, after]);
  if (!hunks) return <p className="text-xs text-faint">Too many lines changed to show them here.</p>;
  return (
    <div className={DIFF_BOX}>
      {hunks.map((lines, hunk) => (
        <div key={hunk} className="border-dashed border-line-strong not-first:border-t">
          {lines.map(({ sign, number, parts }) => (
            <DiffLine key={sign + number} sign={sign} number={number}>
              {parts.map(({ text, isChanged }, at) =>
                isChanged ? (
                  <mark key={at} className="rounded-xs text-inherit">
                    {text}
                  </mark>
                ) : (
                  text
                ),
              )}
            </DiffLine>
          ))}
        </div>
      ))}
    </div>
  );
}
