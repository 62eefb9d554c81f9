import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useTransition } from "react";
import { api, infoQuery } from "@/components/account/api";
import { namesOfUses } from "@/components/resources/uses";
import { confirm, plural, toast, toastError } from "@/components/ui";
import { describeReport, saveFlowsOf } from "@/lib/flow/import-report";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { exportsIn, namedAfter } from "@/lib/flow/n8n-export";
import type { Flow } from "@/lib/flow/schema";
import type { FlowSummary } from "@/lib/sdk";
import { readFlowFile } from "@/components/editor/flow-file";
import { addToReport, convertExport, showReport } from "@/components/editor/import-reports";

export const BLANK_FLOW: Flow = {
  runnel: 1,
  name: "Untitled flow",
  steps: [{ key: "start", kind: "trigger", config: {} }],
  edges: [],
};

/** Makes a flow and opens it. It stays pending until the editor shows, so a second press makes no second flow. */
export function useCreateFlow(prepare = async (flow: object) => flow) {
  const router = useRouter();
  const [isOpening, startOpening] = useTransition();
  const { mutate, isPending, variables } = useMutation({
    mutationFn: async (flow: object) => api.flows.create(await prepare(flow)),
    onSuccess: ({ id }) => startOpening(() => router.push(`/flows/${id}`)),
    onError: (error) => toastError("Could not make the flow", error),
  });
  const pending = isPending || isOpening ? variables : undefined;
  return { pending, create: (flow: object) => void (pending ?? mutate(flow)) };
}

export function useFlowActions() {
  const client = useQueryClient();
  const router = useRouter();

  async function attempt(failure: string, action: () => Promise<unknown>) {
    await action().catch((error: unknown) => toastError(failure, error));
    await client.invalidateQueries({ queryKey: ["flows"] });
  }

  async function add(verb: string, flow: unknown, tags: string[] = []) {
    const { id, name } = await api.flows.create(flow);
    if (tags.length > 0) await api.flows.setTags(id, tags);
    toast.success(`${verb} ${name}`, { action: { label: "Open", onClick: () => router.push(`/flows/${id}`) } });
  }

  async function addWorkflow(source: Json, isAlone: boolean) {
    const saved = await saveFlowsOf((trigger) => convertExport(source, trigger), api.flows.create);
    for (const { place, report } of saved) if (report.some(({ message }) => message)) addToReport(place.id, report);
    const [{ place, report }, ...others] = saved;
    const { id, name } = place;
    const more = others.length > 0 ? ` Its other triggers became ${plural(others.length, "more flow")}.` : "";
    const open = () => (showReport(id), router.push(`/flows/${id}`));
    if (isAlone) open();
    const action = isAlone ? undefined : { label: "Open", onClick: open };
    toast.success(`Imported ${name}`, { description: `From n8n: ${describeReport(report)}.${more}`, action });
  }

  return {
    async importFiles(files: File[]) {
      for (const file of files)
        await attempt(`Could not import ${file.name}`, async () => {
          const given = await readFlowFile(file, (await client.fetchQuery(infoQuery)).limits);
          const workflows = exportsIn(given);
          if (isJsonObject(given) && given.runnel !== undefined) return add("Imported", given);
          if (workflows.length === 0)
            throw new Error(
              'This is not a Runnel flow, which has "runnel" and "steps", or an n8n export, which has "nodes".',
            );
          for (const workflow of workflows)
            await attempt(`Could not import ${file.name}`, () =>
              addWorkflow(namedAfter(file.name, workflow), files.length * workflows.length === 1),
            );
        });
    },

    duplicate: ({ id, name, tags }: FlowSummary) =>
      attempt(`Could not duplicate ${name}`, async () =>
        add("Made", { ...(await api.flows.get(id)).flow, name: `${name} copy` }, tags),
      ),

    export: ({ id, name }: FlowSummary) =>
      attempt(`Could not export ${name}`, async () => {
        // It needs every step kind, which the list does not.
        const [{ exportFlow }, { flow }] = await Promise.all([
          import("@/components/editor/export-flow"),
          api.flows.get(id),
        ]);
        exportFlow(flow);
      }),

    delete: ({ id, name, published }: FlowSummary) =>
      attempt(`Could not delete ${name}`, async () => {
        const [users, waiting] = await Promise.all([api.flows.usedBy(id), api.waits.count(id)]);
        const [flows = [], tools = []] = ["flow", "tool"].map((wanted) => users.filter(({ kind }) => kind === wanted));
        const description = [
          flows.length > 0 &&
            `It is a sub-flow or the failure flow of ${namesOfUses(flows)}, which will have to do without it.`,
          waiting > 0 && `It has ${plural(waiting, "waiting run")}, which will never finish.`,
          tools.length > 0 && `It is run by ${namesOfUses(tools)}, which will stop working in drafts.`,
          published && "It is published, and its trigger stops at once.",
          "Its versions and runs are deleted with it. This cannot be undone.",
        ]
          .filter(Boolean)
          .join(" ");
        const force = users.length > 0 || waiting > 0;
        if (
          await confirm({
            title: `Delete ${name}?`,
            description,
            action: force ? "Delete anyway" : "Delete",
            danger: true,
          })
        )
          await api.flows.delete(id, { force });
      }),
  };
}

export type FlowActions = ReturnType<typeof useFlowActions>;
