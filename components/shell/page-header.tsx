import type { ReactNode } from "react";

/** The bar at the top of a page. */
export function PageHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <header className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b py-1.5 pr-3 pl-4 md:pl-5">
      <h1 className="mr-2 flex min-w-0 items-center gap-1.5 font-semibold">{title}</h1>
      {children}
    </header>
  );
}
