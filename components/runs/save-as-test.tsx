import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { use, type ComponentProps } from "react";
import { useHasRole } from "@/components/account/use-role";
import { EditorContext } from "@/components/editor/editor-context";
import { openDialog } from "@/components/editor/panels";
import { api } from "@/components/account/api";
import { Button, toast, toastError } from "@/components/ui";
import { jsonEqual } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";

type SaveAsTestProps = { runId: string; flowId: string } & Pick<ComponentProps<typeof Button>, "size" | "variant">;

/** Adds a run to its flow's tests: as an edit where that flow is open, and otherwise to its saved draft. */
export function SaveAsTest({ runId, flowId, ...look }: SaveAsTestProps) {
  const open = use(EditorContext);
  const editor = open?.store.getState().flowId === flowId ? open : undefined;
  const queries = useQueryClient();
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const test = await api.replay.toTest(runId);
      const isSaved = (flow: Flow) => flow.tests?.some((old) => jsonEqual(old, test));
      const withTest = (flow: Flow) => (isSaved(flow) ? flow : { ...flow, tests: [...(flow.tests ?? []), test] });
      if (editor) {
        const refusal = editor.edit(withTest, { quiet: true });
        if (refusal) throw new Error(refusal);
      } else {
        const { flow, revision } = await api.flows.get(flowId);
        await api.flows.save(flowId, { flow: withTest(flow), revision, echo: false });
        void queries.invalidateQueries({ queryKey: ["flows"] });
      }
      return test;
    },
    onSuccess: () =>
      toast.success("Saved as a test", {
        description: "Publish checks it from now on.",
        action: editor && { label: "Show", onClick: () => openDialog("tests") },
      }),
    onError: (error) => toastError("Could not save the test", error),
  });
  if (!useHasRole("editor")) return null;
  return (
    <Button {...look} icon={<FlaskConical />} loading={isPending} onClick={() => mutate()}>
      Save as test
    </Button>
  );
}
