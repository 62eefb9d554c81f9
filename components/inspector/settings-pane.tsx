"use client";

import type { Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";

export function SettingsPane({ step }: { step: Step }) {
  return (
    <section aria-label="Settings" className="flex h-full flex-col gap-4 overflow-y-auto p-3">
      <p className="text-xs text-faint">{definitionOf(step).description}.</p>
    </section>
  );
}
