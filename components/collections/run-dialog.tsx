import { useRouter } from "next/navigation";
import { FlowSelect } from "@/components/resources/flow-select";
import { FormDialog } from "@/components/resources/form-dialog";
import { useRefresh } from "@/components/resources/kinds";
import { runHref } from "@/components/runs/links";
import { api } from "@/components/account/api";
import { plural, statusLabel, toast, useStored } from "@/components/ui";
import { messageOf } from "@/lib/flow/step-error";
import type { Collection, RunSummary } from "@/lib/sdk";
import { readRecords } from "./queries";

/** Shows how the run goes in a toast, which outlasts the page. */
async function follow({ id, flowName }: RunSummary, open: () => void) {
  const look = { id, action: { label: "Open the run", onClick: open } };
  toast.info(`Running ${flowName}…`, { ...look, duration: Infinity });
  try {
    for await (const event of api.runs.events(id, { brief: true })) {
      if (event.type !== "run-finished") continue;
      const { status, error } = event.run;
      const title = `${flowName}: ${statusLabel(status).toLowerCase()}`;
      toast[status === "succeeded" ? "success" : "error"](title, {
        ...look,
        description: error?.message,
        duration: 10_000,
      });
    }
  } catch (error) {
    toast.warning(`Lost sight of ${flowName}`, { ...look, description: messageOf(error), duration: 10_000 });
  }
}

interface RunDialogProps {
  collection: Collection;
  ids: readonly string[];
  onClose(): void;
}

export function RunDialog({ collection, ids, onClose }: RunDialogProps) {
  const [flowId, setFlowId] = useStored<string | undefined>(`selection-flow.${collection.id}`, undefined);
  const router = useRouter();
  const refresh = useRefresh();

  async function start() {
    if (!flowId) throw new Error("Choose the flow to run.");
    const records = await readRecords(collection.name, ids);
    const ctx = { selection: records, input: { collection: collection.name, records } };
    const run = await api.runs.start({ flowId, ctx, wait: false });
    void follow(run, () => router.push(runHref(run.id))).then(refresh);
  }

  return (
    <FormDialog
      title={`Run a flow on ${plural(ids.length, "record")}`}
      description="The flow's draft runs once, as you."
      action="Run"
      isChanged={false}
      onSubmit={start}
      onClose={onClose}
    >
      <FlowSelect
        help="The Script style has the records as $selection. Any step can read them as input.records."
        value={flowId}
        onChange={setFlowId}
        describe={({ description }) => description}
      />
    </FormDialog>
  );
}
