"use client";

import { ChevronRight } from "lucide-react";
import { Collapsible } from "radix-ui";
import type { ReactNode } from "react";

interface DisclosureProps extends Omit<Collapsible.CollapsibleProps, "title"> {
  title: ReactNode;
  /** Shown beside the title, such as chips that give the state of what is inside. */
  summary?: ReactNode;
}

export function Disclosure({ title, summary, children, ...props }: DisclosureProps) {
  return (
    <Collapsible.Root {...props}>
      <div className="flex min-h-7 flex-wrap items-center gap-1.5">
        <Collapsible.Trigger className="group flex h-6 items-center gap-1 rounded pr-1 text-xs font-medium text-muted hover:text-fg">
          <ChevronRight className="transition-transform group-aria-expanded:rotate-90" />
          {title}
        </Collapsible.Trigger>
        {summary}
      </div>
      <Collapsible.Content className="pt-2">{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
