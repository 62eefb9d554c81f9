"use client";

import { CornerDownRight } from "lucide-react";
import { use, useEffect, useMemo, useState } from "react";
import { cn } from "@/components/ui";
import { explainExpressions, explainTemplate, hasExpressions, type TemplateReading } from "@/lib/editor/hints/template";
import { FieldScopeContext } from "./field-scope";

interface ResolvedValueProps {
  template: string;
  allowsSecrets?: boolean;
  onlyFaults?: boolean;
  onFix(template: string): void;
}

const PAUSE_MS = 25;
// A half-typed expression fails at nearly every key, so its fault waits for the typing to stop.
const FAULT_PAUSE_MS = 400;

function useReading(template: string, allowsSecrets: boolean): (TemplateReading & { isStale?: boolean }) | undefined {
  const { scope, isAssumed, templateNames: names, evaluate } = use(FieldScopeContext);
  const setting = useMemo(() => ({ scope, isAssumed, names, allowsSecrets }), [scope, isAssumed, names, allowsSecrets]);
  const isEvaluated = useMemo(() => hasExpressions(template), [template]);
  const direct = useMemo(
    () => (isEvaluated ? undefined : explainTemplate(template, setting)),
    [isEvaluated, template, setting],
  );
  const [last, setLast] = useState<{ template: string; setting: object; reading?: TemplateReading }>();
  // It stays in view while an expression that grows out of it is evaluated.
  if (!isEvaluated && last?.reading !== direct) setLast({ template, setting, reading: direct });

  useEffect(() => {
    if (!isEvaluated || !evaluate) return;
    const stop = new AbortController();
    let timer = setTimeout(async () => {
      const reading = await explainExpressions(template, setting, (...asked) => evaluate(...asked, stop.signal));
      if (stop.signal.aborted) return;
      timer = setTimeout(setLast, reading?.isFault ? FAULT_PAUSE_MS : 0, { template, setting, reading });
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [isEvaluated, template, setting, evaluate]);

  if (!isEvaluated) return direct;
  if (!evaluate || !last?.reading) return undefined;
  return { ...last.reading, isStale: last.template !== template || last.setting !== setting };
}

/** The line under a template: its value on the previewed data, or what is wrong with it. */
export function ResolvedValue({ template, allowsSecrets = false, onlyFaults, onFix }: ResolvedValueProps) {
  const found = useReading(template, allowsSecrets);
  if (!found || (onlyFaults && !found.isFault)) return null;
  const { text, isFault, fix, isStale } = found;
  return (
    <div
      aria-busy={isStale}
      className={cn(
        "flex items-start gap-1 pl-1 text-2xs transition-opacity aria-busy:opacity-50 aria-busy:delay-100",
        isFault ? "text-warning" : "text-faint",
      )}
    >
      <CornerDownRight className="mt-0.5 size-3" />
      <output aria-label="Resolved value" aria-live="off" className={cn("min-w-0", !isFault && "truncate font-mono")}>
        {text}
      </output>
      {fix && !isStale && (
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
