import { CircleAlert, CircleCheck, CircleDashed, Info, ListChecks, Plug, Variable } from "lucide-react";
import { useState } from "react";
import { useHasRole } from "@/components/account/use-role";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { setReport, showReport, useImportReports, type Task } from "@/components/editor/import-reports";
import { openDialog, usePanels } from "@/components/editor/panels";
import { valuesOfApp } from "@/components/resources/connections/api-fields";
import { ConnectionDialog } from "@/components/resources/connections/connection-dialog";
import { useResources } from "@/components/resources/kinds";
import { Button, cn, Dialog } from "@/components/ui";
import { findApp } from "@/lib/apps";
import { entryWithConnection, withConnection } from "@/lib/editor/imported-connection";
import { allSteps, findStep } from "@/lib/flow/graph";
import { describeReport, type Setup } from "@/lib/flow/import-report";
import type { Flow } from "@/lib/flow/schema";
import { isPlaceholder } from "@/lib/steps/code/check";
import { AddImportedTool } from "./add-imported-tool";

const MARKS = {
  unsupported: <CircleAlert role="img" aria-label="Unsupported" className="text-danger" />,
  "needs-setup": <CircleDashed role="img" aria-label="To set up" className="text-warning" />,
  converted: <Info role="img" aria-label="Note" className="text-faint" />,
  done: <CircleCheck role="img" aria-label="Done" className="text-success" />,
};
const ORDER = Object.keys(MARKS);

function draftOf({ name, app, baseUrl, auth }: Setup) {
  const known = findApp(app);
  return { name, ...(known ? valuesOfApp(known) : { ...(baseUrl && { baseUrl }), ...(auth && { type: auth }) }) };
}

function isStillPlaceholder(flow: Flow, key: string): boolean {
  const step = findStep(flow, key)?.step;
  const own = step ? allSteps({ steps: [step], edges: [] }) : [];
  return own.some((one) => !one.step.disabled && isPlaceholder(one.step.config));
}

export default function ImportChecklist({ report, onShowStep }: { report: Task[]; onShowStep(key: string): void }) {
  const editor = useEditor();
  const flowId = useEditorState((state) => state.flowId);
  const flow = useEditorState((state) => state.flow);
  const isOpen = useImportReports(({ shown }) => shown === flowId);
  const { items: connections = [] } = useResources("connections");
  const { items: tools = [] } = useResources("tools");
  const mayConnect = useHasRole("owner");
  const [connecting, setConnecting] = useState<Setup>();
  const isInSettings = usePanels(({ dialog }) => dialog === "settings");

  const lacks = ({ connection }: Task) => connection && !connections.some(({ name }) => name === connection.name);
  const lacksTool = ({ tool }: Task) => tool && !tools.some(({ name }) => name === tool.name);
  const lacksValue = ({ variables }: Task) =>
    flow.variables?.some(({ name, value }) => value === "" && variables?.includes(name));
  function stateOf(task: Task): keyof typeof MARKS {
    if (task.status === "converted") return task.status;
    const isLeft =
      task.status === "unsupported"
        ? isStillPlaceholder(flow, task.step ?? "")
        : lacks(task) || lacksTool(task) || lacksValue(task) || (task.needsTick && !task.isTicked);
    return isLeft && findStep(flow, task.step ?? "") ? task.status : "done";
  }
  const tasks = report
    .filter(({ step, message }) => step !== null && message)
    .map((task) => ({ task, state: stateOf(task) }))
    .sort((a, b) => ORDER.indexOf(a.task.status) - ORDER.indexOf(b.task.status));
  const left = tasks.filter(({ state }) => state !== "done" && state !== "converted").length;

  function follow({ name: from }: Setup, name: string) {
    if (name === from) return;
    editor.edit((current) => withConnection(current, from, name));
    setReport(
      flowId,
      report.map((task) => entryWithConnection(task, from, name)),
    );
  }
  const tick = (task: Task) =>
    setReport(
      flowId,
      report.map((one) => (one === task ? { ...one, isTicked: true } : one)),
    );
  const close = () => showReport(null);

  function nextAction(task: Task) {
    if (lacks(task))
      return mayConnect ? (
        <Button size="sm" icon={<Plug />} onClick={() => setConnecting(task.connection)}>
          Set up
        </Button>
      ) : (
        <span className="text-xs text-faint">Owners add connections</span>
      );
    if (task.tool && lacksTool(task)) return <AddImportedTool tool={task.tool} />;
    return lacksValue(task) ? (
      <Button size="sm" icon={<Variable />} onClick={() => openDialog("settings")}>
        Give values
      </Button>
    ) : (
      <Button size="sm" onClick={() => tick(task)}>
        Mark as done
      </Button>
    );
  }

  return (
    <>
      <Button
        variant="ghost"
        icon={<ListChecks />}
        aria-label={`Import checklist: ${left} left`}
        onClick={() => showReport(flowId)}
      >
        {left > 0 ? `${left} left` : "Imported"}
      </Button>
      <Dialog
        size="lg"
        open={isOpen && !connecting && !isInSettings}
        onOpenChange={close}
        title="Import checklist"
        description={
          left > 0
            ? `From n8n: ${describeReport(report)}. Finish these before you publish.`
            : "Nothing is left to do in this flow."
        }
        footer={
          <>
            <Button variant="ghost" onClick={() => (close(), setReport(flowId, undefined))}>
              Remove the checklist
            </Button>
            <Button variant="primary" onClick={close}>
              Go to the flow
            </Button>
          </>
        }
      >
        <ul aria-label="Nodes" className="divide-y">
          {tasks.map(({ task, state }, at) => (
            <li key={at} className="flex flex-wrap items-start gap-x-2.5 gap-y-1.5 py-2.5">
              <span className="mt-0.5">{MARKS[state]}</span>
              <div className="min-w-40 flex-1 wrap-anywhere">
                <button
                  type="button"
                  disabled={!findStep(flow, task.step ?? "")}
                  onClick={() => (close(), onShowStep(task.step as string))}
                  className={cn(
                    "rounded-sm text-left font-medium enabled:hover:underline",
                    state === "done" && "text-muted",
                  )}
                >
                  {task.node}
                </button>
                <p className="text-xs text-muted">{task.message}</p>
              </div>
              {state === "needs-setup" && nextAction(task)}
            </li>
          ))}
        </ul>
      </Dialog>
      {connecting && (
        <ConnectionDialog
          types={[connecting.type]}
          draft={draftOf(connecting)}
          onSaved={(name) => follow(connecting, name)}
          onClose={() => setConnecting(undefined)}
        />
      )}
    </>
  );
}
