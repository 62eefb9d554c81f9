"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { UserCheck } from "lucide-react";
import Link from "next/link";
import { api } from "@/components/account/api";
import { PageHeader } from "@/components/shell/page-header";
import { Badge, Button, EmptyState, ErrorState, RelativeTime, TableSkeleton } from "@/components/ui";
import type { Approval } from "@/lib/sdk";
import { titleOf } from "./answer-dialog";
import { runHref } from "./links";
import { WaitAction, waitId } from "./waits";

function Row({ approval }: { approval: Approval }) {
  const { runId, flowName, isTest, question, since, until } = approval;
  return (
    <li className="flex items-center gap-4 border-b px-4 py-3 md:px-5">
      <div className="min-w-0 flex-1">
        <p className="line-clamp-2 font-medium wrap-anywhere">{titleOf(approval)}</p>
        <p className="truncate text-xs text-muted">
          {question ? question.message : "This run's data is hidden from you."}
        </p>
        <p className="mt-1 flex flex-wrap items-center gap-x-3 text-xs text-faint">
          <Link href={runHref(runId)} className="truncate rounded text-muted underline-offset-2 hover:underline">
            {flowName || "Untitled flow"}
          </Link>
          {isTest && <Badge>Test</Badge>}
          <span>
            Asked <RelativeTime at={since} />
          </span>
          {until && (
            <span>
              Times out <RelativeTime at={until} />
            </span>
          )}
        </p>
      </div>
      <WaitAction runId={runId} wait={approval} />
    </li>
  );
}

function Approvals() {
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery({
    queryKey: ["runs", "approvals"],
    queryFn: ({ pageParam, signal }) => api.waits.approvals({ cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    refetchInterval: 5000,
  });
  if (!data)
    return error ? (
      <ErrorState title="Could not load the approvals" error={error} onRetry={refetch} />
    ) : (
      <TableSkeleton label="Loading approvals" />
    );
  const approvals = data.pages.flatMap((page) => page.data);
  if (approvals.length === 0)
    return (
      <EmptyState
        icon={<UserCheck />}
        title="Nothing waits for an approval"
        description="When a run reaches an Approval step, its request is listed here until someone answers it."
      />
    );
  return (
    <>
      <ul aria-label="Approvals">
        {approvals.map((approval) => (
          <Row key={`${approval.runId} ${waitId(approval)}`} approval={approval} />
        ))}
      </ul>
      {hasNextPage && (
        <Button className="m-5" loading={isFetchingNextPage} onClick={() => fetchNextPage()}>
          Show more
        </Button>
      )}
    </>
  );
}

export const ApprovalsPage = () => (
  <div className="flex h-full flex-col">
    <PageHeader title="Approvals" />
    <div className="min-h-0 flex-1 overflow-auto">
      <Approvals />
    </div>
  </div>
);
