import type { ReactNode } from "react";
import { cn } from "@/components/ui";

interface SettingsSectionProps {
  title: string;
  description: ReactNode;
  /** Shown beside the title. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A titled part of a settings page. A page is one or more of them. */
export function SettingsSection({ title, description, actions, children }: SettingsSectionProps) {
  return (
    <section aria-label={title} className="mx-auto flex max-w-4xl flex-col gap-4 px-4 pt-6 last:pb-8 lg:px-8 lg:pt-8">
      <div className="flex flex-wrap items-start gap-2">
        <div className="mr-4 min-w-0 flex-1 basis-64">
          <h2 className="text-base font-semibold">{title}</h2>
          <p className="mt-0.5 max-w-xl text-pretty text-muted">{description}</p>
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** The box around a section's table, form or empty state. */
export function SettingsCard({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <div className={cn("overflow-x-auto rounded-lg border [&_tr:last-child>td]:border-b-0", className)}>{children}</div>
  );
}
