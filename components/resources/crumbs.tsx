import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { KINDS, type ResourceKind } from "./kinds";

export const Crumbs = ({ kind, name }: { kind: ResourceKind; name: string }) => (
  <>
    <Link href={KINDS[kind].href} className="rounded font-medium text-muted capitalize hover:text-fg">
      {kind}
    </Link>
    <ChevronRight className="text-faint" />
    <span className="max-w-80 truncate">{name}</span>
  </>
);
