import type { ReactNode } from "react";
import { Logo } from "@/components/ui";

interface AccountCardProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** A whole page, for someone who is not in a project yet. */
export function AccountCard({ title, description, footer, children }: AccountCardProps) {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-5 px-3 pt-[12vh] pb-8">
      <p className="flex items-center justify-center gap-2 text-base font-semibold tracking-tight">
        <Logo />
        Runnel
      </p>
      <div className="flex flex-col gap-5 rounded-xl border bg-surface p-6 shadow-card">
        <div className="wrap-anywhere">
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-pretty text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="px-4 text-center text-xs leading-5 text-pretty text-muted">{footer}</p>}
    </main>
  );
}

export const TextButton = (props: { onClick(): unknown; children: ReactNode }) => (
  <button type="button" className="rounded font-medium text-accent hover:underline" {...props} />
);
