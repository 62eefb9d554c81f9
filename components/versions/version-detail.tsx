import { useMutation, useQueries, useQuery, useQueryClient } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ForEditors } from "@/components/account/use-role";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { api, flowQuery } from "@/components/account/api";
import {
  Button,
  confirm,
  ErrorState,
  formatDateTime,
  LoadingState,
  Segmented,
  toast,
  toastError,
} from "@/components/ui";
import type { Flow } from "@/lib/flow/schema";
import type { VersionSummary } from "@/lib/sdk";
import { FlowReview } from "./flow-review";
import { HowItStarts } from "./how-it-starts";
import { versionFlowQuery } from "./queries";

const COMPARISONS = [
  { value: "previous", label: "What it changed" },
  { value: "draft", label: "What restoring would change" },
] as const;

export function VersionDetail({ flowId, summary }: { flowId: string; summary: VersionSummary }) {
  const { version, note, createdAt, isPublished } = summary;
  const [comparison, setComparison] = useState<"previous" | "draft">("previous");
  const draft = useEditorState((state) => state.flow);
  const publication = useQuery(flowQuery(flowId)).data?.published;
  const queries = useQueries({
    queries: [version, version - 1].filter(Boolean).map((number) => versionFlowQuery(flowId, number)),
  });
  const [flow, previous] = queries.map(({ data }) => data);
  const failed = queries.find(({ error }) => error);

  if (failed) return <ErrorState title="Could not load this version" error={failed.error} onRetry={failed.refetch} />;
  if (!flow || queries.some(({ isPending }) => isPending)) return <LoadingState />;
  return (
    <div className="mx-auto flex max-w-3xl flex-col gap-5 px-6 py-5">
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <h2 className="text-base font-semibold">Version {version}</h2>
          <p className="text-xs text-faint">Published {formatDateTime(createdAt)}</p>
          {note && <p className="mt-2 wrap-anywhere text-muted">{note}</p>}
        </div>
        <ForEditors>
          {isPublished && <UnpublishButton flowId={flowId} />}
          <RestoreButton flowId={flowId} version={version} flow={flow} />
        </ForEditors>
      </div>
      {publication?.version === version && <HowItStarts flow={flow} publication={publication} />}
      <Segmented
        label="Compare"
        options={COMPARISONS}
        value={comparison}
        onChange={setComparison}
        className="self-start"
      />
      <FlowReview key={comparison} before={comparison === "draft" ? draft : previous} after={flow} />
    </div>
  );
}

function RestoreButton({ flowId, version, flow }: { flowId: string; version: number; flow: Flow }) {
  const editor = useEditor();
  const router = useRouter();

  async function restore() {
    const description =
      "It replaces the draft, and Undo brings the draft back. What is live changes only when you publish.";
    if (!(await confirm({ title: `Restore version ${version}?`, description, action: "Restore" }))) return;
    const refusal = editor.edit(() => flow);
    if (refusal) return;
    toast.success(`Version ${version} is now the draft`);
    router.push(`/flows/${flowId}`);
  }

  return (
    <Button icon={<History />} onClick={restore}>
      Restore
    </Button>
  );
}

function UnpublishButton({ flowId }: { flowId: string }) {
  const client = useQueryClient();
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.flows.unpublish(flowId),
    onSuccess: () => client.invalidateQueries({ queryKey: ["flows"] }),
    onError: (error) => toastError("Could not unpublish", error),
  });

  async function unpublish() {
    const description = "Its webhook or schedule stops starting runs. The draft, versions and past runs are kept.";
    if (await confirm({ title: "Unpublish this flow?", description, action: "Unpublish", danger: true })) mutate();
  }

  return (
    <Button variant="ghost" loading={isPending} onClick={unpublish}>
      Unpublish
    </Button>
  );
}
