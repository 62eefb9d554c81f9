import { useMutation } from "@tanstack/react-query";
import { Wrench } from "lucide-react";
import { useState } from "react";
import { api } from "@/components/account/api";
import { useRefresh } from "@/components/resources/kinds";
import { ToolDialog } from "@/components/settings/tools/tool-dialog";
import { Button, toastError } from "@/components/ui";
import type { ReportEntry } from "@/lib/flow/import-report";

/** Makes the tool with its flow. For one that runs another workflow, it asks which flow that has become. */
export function AddImportedTool({ tool: { flow, ...offer } }: { tool: NonNullable<ReportEntry["tool"]> }) {
  const refresh = useRefresh();
  const [isAsking, setAsking] = useState(false);
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const { id: flowId } = await api.flows.create(flow);
      await api.tools.create({ ...offer, type: "flow", flowId }).catch(async (error: unknown) => {
        await api.flows.delete(flowId);
        throw error;
      });
    },
    onError: (error) => toastError("Could not add the tool", error),
    onSettled: refresh,
  });
  return (
    <>
      <Button size="sm" icon={<Wrench />} disabled={isPending} onClick={() => (flow ? mutate() : setAsking(true))}>
        Add the tool
      </Button>
      {isAsking && <ToolDialog draft={{ ...offer, type: "flow" }} onClose={() => setAsking(false)} />}
    </>
  );
}
