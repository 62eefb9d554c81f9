import { useMutation, useQueryClient } from "@tanstack/react-query";
import { History, Radio } from "lucide-react";
import { useRouter } from "next/navigation";
import { api } from "@/components/account/api";
import { useEditor } from "@/components/editor/editor-context";
import { namesOfUses } from "@/components/resources/uses";
import { Button, confirm, plural, toast, toastError } from "@/components/ui";
import { restored } from "@/lib/flow/restore";
import type { Version } from "@/lib/sdk";

interface ActionProps {
  flowId: string;
  version: Version;
}

/** What a draft that is made from this version would run differently, in words. */
export function notRestoredIn({ frozen }: Version): string | undefined {
  const fates = frozen.flatMap(({ kind, name, original }) =>
    original === "same" ? [] : `the ${kind} ${name}, which has been ${original} since`,
  );
  if (fates.length === 0) return undefined;
  return `Restore cannot bring back ${fates.join(", or ")}. To run this version with its own code, make it live.`;
}

export function RestoreButton({ flowId, version }: ActionProps) {
  const editor = useEditor();
  const router = useRouter();

  async function restore() {
    const description = [
      "It replaces the draft's steps and settings, and Undo brings them back. Tests, notes, pins and the Input ctx are kept. What is live changes only when you publish.",
      notRestoredIn(version),
    ].join(" ");
    if (!(await confirm({ title: `Restore version ${version.version}?`, description, action: "Restore" }))) return;
    const refusal = editor.edit((draft) => restored(version.flow, draft));
    if (refusal) return;
    toast.success(`Version ${version.version} is now the draft`);
    router.push(`/flows/${flowId}`);
  }

  return (
    <Button icon={<History />} onClick={restore}>
      Restore
    </Button>
  );
}

export function MakeLiveButton({ flowId, version: { version, flow } }: ActionProps) {
  const client = useQueryClient();
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.flows.makeLive(flowId, version),
    onSuccess: () => (toast.success(`Version ${version} is live`), client.invalidateQueries({ queryKey: ["flows"] })),
    onError: (error) => toastError(`Could not make version ${version} live`, error),
  });

  async function makeLive() {
    const rights = (flow.runAs ?? "publisher") === "publisher" ? ", and with your rights" : "";
    const description = `Triggers run it at once, with its saved scripts and tools as they were then${rights}. The draft does not change.`;
    if (await confirm({ title: `Make version ${version} live?`, description, action: "Make live" })) mutate();
  }

  return (
    <Button icon={<Radio />} loading={isPending} onClick={makeLive}>
      Make live
    </Button>
  );
}

export function UnpublishButton({ flowId }: { flowId: string }) {
  const client = useQueryClient();
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const [users, count] = await Promise.all([api.flows.usedBy(flowId), api.waits.count(flowId)]);
      const waiting = count > 0 ? ` It has ${plural(count, "waiting run")}, which will still go on.` : "";
      const used =
        users.length > 0
          ? ` It is used by ${namesOfUses(users)}: a Sub-flow step then fails, and a failure or a tool runs its draft.`
          : "";
      const description = `Its webhook or schedule stops starting runs. The draft, versions and past runs are kept.${waiting}${used}`;
      if (await confirm({ title: "Unpublish this flow?", description, action: "Unpublish", danger: true }))
        await api.flows.unpublish(flowId);
    },
    onSuccess: () => client.invalidateQueries({ queryKey: ["flows"] }),
    onError: (error) => toastError("Could not unpublish", error),
  });

  return (
    <Button variant="ghost" loading={isPending} onClick={() => mutate()}>
      Unpublish
    </Button>
  );
}
