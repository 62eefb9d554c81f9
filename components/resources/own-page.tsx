// Parts of the page of one script or one collection.
import { ChevronRight, SearchX } from "lucide-react";
import Link from "next/link";
import { Button, EmptyState, ErrorState, LoadingState } from "@/components/ui";
import { ApiError } from "@/lib/sdk";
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

export function NotOpen({ kind, error, onRetry }: { kind: ResourceKind; error: Error | null; onRetry(): void }) {
  const { noun, href } = KINDS[kind];
  if (!error) return <LoadingState label={`Opening the ${noun}`} />;
  if (!(error instanceof ApiError && error.status === 404))
    return <ErrorState title={`The ${noun} could not be opened`} error={error} onRetry={onRetry} />;
  return (
    <EmptyState
      icon={<SearchX />}
      title={`There is no such ${noun}`}
      description="It may have been deleted, or belong to another project."
      action={
        <Button asChild>
          <Link href={href}>All {kind}</Link>
        </Button>
      }
    />
  );
}
