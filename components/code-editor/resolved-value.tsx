"use client";

import { CornerDownRight } from "lucide-react";
import { use, useMemo } from "react";
import { cn } from "@/components/ui";
import { explainTemplate } from "@/lib/editor/hints/template";
import { FieldScopeContext } from "./field-scope";

interface ResolvedValueProps {
  template: string;
  allowsSecrets?: boolean;
  onFix(template: string): void;
}

/** The line under a template: its value on the previewed data, or what is wrong with it. */
export function ResolvedValue({ template, allowsSecrets = false, onFix }: ResolvedValueProps) {
  const { scope, isAssumed, templateNames } = use(FieldScopeContext);
  const found = useMemo(
    () => explainTemplate(template, { scope, isAssumed, names: templateNames, allowsSecrets }),
    [template, scope, isAssumed, templateNames, allowsSecrets],
  );
  if (!found) return null;
  const { text, isFault, fix } = found;
  return (
    <div className={cn("flex items-start gap-1 pl-1 text-2xs", isFault ? "text-warning" : "text-faint")}>
      <CornerDownRight className="mt-0.5 size-3" />
      <output aria-label="Resolved value" aria-live="off" className={cn("min-w-0", !isFault && "truncate font-mono")}>
        {text}
      </output>
      {fix && (
        <button
          type="button"
          onClick={() => onFix(fix.template)}
          className="shrink-0 rounded font-medium text-accent hover:underline"
        >
          {fix.label}
        </button>
      )}
    </div>
  );
}
