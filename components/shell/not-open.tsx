import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import Link from "next/link";
import { switchProject } from "@/components/account/open-project";
import { fetchInProject, here, useSignedIn } from "@/components/account/session";
import { Button, EmptyState, ErrorState, LoadingState } from "@/components/ui";
import { ApiError, createClient, type Client, type Project } from "@/lib/sdk";

interface NotOpenProps {
  noun: string;
  listHref: string;
  whyMissing?: string;
  error: Error | null;
  onRetry(): void;
  /** Asks for the same thing again, through the client of another project. */
  read(client: Client): Promise<unknown>;
}

const MISSING = "It may have been deleted, or be in a project that you are not in.";

const clientOf = ({ id }: Project) =>
  createClient({ baseUrl: "", fetch: (url, init) => fetchInProject(id, url, init) });

/** A link names no project, so one from a colleague may lead into another than the open one. */
function Missing({ noun, listHref, whyMissing = MISSING, read }: NotOpenProps) {
  const { project, projects } = useSignedIn();
  const { data: home, isPending } = useQuery({
    queryKey: ["home", here()],
    queryFn: () =>
      Promise.any(
        projects.filter(({ id }) => id !== project?.id).map((other) => read(clientOf(other)).then(() => other)),
      ).catch(() => null),
    enabled: project !== undefined,
    gcTime: 0,
  });
  if (isPending) return <LoadingState label={`Opening the ${noun}`} />;
  return home ? (
    <EmptyState
      title={`This ${noun} is in another project`}
      action={<Button onClick={() => switchProject(home.id, here())}>Open it in {home.name}</Button>}
    />
  ) : (
    <EmptyState
      icon={<SearchX />}
      title={`There is no such ${noun}`}
      description={whyMissing}
      action={
        <Button asChild>
          <Link href={listHref}>All {noun}s</Link>
        </Button>
      }
    />
  );
}

/** What the page of one thing shows while it does not have that thing. */
export function NotOpen(props: NotOpenProps) {
  const { noun, error, onRetry } = props;
  if (!error) return <LoadingState label={`Opening the ${noun}`} />;
  if (error instanceof ApiError && error.status === 404) return <Missing {...props} />;
  return <ErrorState title={`The ${noun} could not be opened`} error={error} onRetry={onRetry} />;
}
