import Link from "next/link";
import { Button, Notice } from "@/components/ui";
import { runHref } from "./links";

/** Leads from a sub-flow's run to its parent, or the other way. */
export function RelatedRun({ id, children }: { id: string; children: string }) {
  const action = (
    <Button size="sm" asChild>
      <Link href={runHref(id)}>Open that run</Link>
    </Button>
  );
  return (
    <Notice action={action} className="mx-3 mb-2 shrink-0">
      {children}
    </Notice>
  );
}
