import { Bug, PencilLine, X } from "lucide-react";
import Link from "next/link";
import { useMemo, useState } from "react";
import { DataView, FailureView, LogView } from "@/components/data-view";
import { KindIcon } from "@/components/editor/kind-icon";
import {
  Badge,
  Button,
  cn,
  EmptyState,
  ErrorState,
  formatCount,
  formatDuration,
  IconButton,
  LoadingState,
  Notice,
  StatusBadge,
  Tab,
  TabList,
  TabPanel,
  Tabs,
} from "@/components/ui";
import { makesCalls } from "@/lib/editor/step-test/recordings";
import { isRespond, replyOf } from "@/lib/engine/reply";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import type { WebhookReply } from "@/lib/host";
import { ALREADY_ANSWERED } from "@/lib/steps/respond";
import type { JsonObject } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import { commonNames, type Scope } from "@/lib/flow/scope";
import type { RunDetail, RunStep } from "@/lib/sdk";
import { AnswerView } from "./answer-view";
import { Facts } from "./facts";
import { editorHref } from "./links";
import { RelatedRun } from "./related-run";
import { SentRequest } from "./sent-request";
import { StepCalls } from "./step-calls";
import { passesAround, scopeOf, stepRecord, type ShownRun } from "@/lib/editor/runs/shown-run";
import { useOutputs } from "./use-outputs";
import { hasCaller } from "@/lib/sdk/runs";

interface StepPanelProps {
  run: RunDetail;
  shown: ShownRun;
  step: Step;
  isRunning: boolean;
  progress?: string;
  onClose(): void;
}

const SOURCES = { pinned: "Pinned output", recorded: "From an earlier run" };

/** The text that an error's line counts in. There is none to show when the source came from elsewhere. */
function sourceOf({ config, onError }: Step): string | undefined {
  if (config.scriptId != null || config.codeFrom != null || onError?.action === "fallbacks") return undefined;
  const source = config.code ?? config.expression;
  return typeof source === "string" ? source : undefined;
}

function useSeen(run: RunDetail, shown: ShownRun | undefined, key: string): { scope?: Scope; seen?: JsonObject } {
  return useMemo(() => {
    const scope = shown && scopeOf(run, shown, key);
    // What is particular to this step comes first.
    return { scope, seen: scope && { ...scope.pass, last_output: scope.lastOutput, ...commonNames(scope) } };
  }, [run, shown, key]);
}

export function StepPanel({ run, shown: brief, step, isRunning, progress = "Running", onClose }: StepPanelProps) {
  // A tab that the person chose stays as they walk through the steps.
  const [chosen, setChosen] = useState<string>();
  const passes = passesAround(run.flow, brief, step.key);
  const hasFailed = stepRecord(brief.steps, step.key)?.status === "failed";
  const needsInput = chosen === "input" || hasFailed || isRespond(step) || passes.length > 0;
  const { shown, isLoaded, error, refetch } = useOutputs(run, brief, step.key, needsInput);
  const record = isRunning ? undefined : stepRecord(shown.steps, step.key);
  const { scope, seen } = useSeen(run, isLoaded ? shown : undefined, step.key);
  const failure = record?.status === "failed" ? record.error : null;
  const reply = !run.withheld && record && scope && replyOf(step, record, scope, DEFAULT_SIZE_LIMITS);
  const first = failure ? "error" : reply ? "answer" : "output";
  const isScript = step.kind === "code";
  const hasCalls = makesCalls(step);
  const isKept = chosen !== undefined && chosen !== "error" && chosen !== "answer" && (chosen !== "calls" || hasCalls);
  const tab = isKept ? chosen : first;

  const loading = error ? (
    <ErrorState title="The step's data could not be loaded" error={error} onRetry={refetch} />
  ) : (
    <LoadingState label="Loading the step's data" />
  );
  const input = seen ? (
    <DataView label="Step input" root={[]} value={seen} />
  ) : !isLoaded ? (
    loading
  ) : (
    <EmptyState
      title="No input to show"
      description={run.finishedAt ? "The run did not reach this step." : "It shows when the run ends."}
    />
  );

  return (
    <section aria-label={`Step ${step.key}`} className="flex h-full flex-col bg-surface">
      <div className="flex h-11 shrink-0 items-center gap-2 pr-2 pl-3.5">
        <KindIcon kind={step.kind} />
        <h2 title={step.key} className={cn("truncate font-medium", !step.name && "font-mono")}>
          {step.name || step.key}
        </h2>
        {(isRunning || record) && <StatusBadge status={record?.status ?? "running"} />}
        {passes.length > 0 && <Badge>Pass {passes.map((index) => formatCount(index + 1)).join(" › ")}</Badge>}
        {record?.source && <Badge tone="info">{SOURCES[record.source]}</Badge>}
        {record?.isInherited && <Badge tone="info">From an earlier try</Badge>}
        <span className="flex-1" />
        {run.flowId && seen && run.finishedAt && (
          <Button
            asChild
            size="sm"
            variant={failure ? "primary" : "secondary"}
            icon={isScript ? <Bug /> : <PencilLine />}
          >
            <Link href={editorHref(run, step.key, passes)}>
              {isScript ? "Debug" : failure ? "Fix with this input" : "Edit with this input"}
            </Link>
          </Button>
        )}
        <IconButton size="sm" label="Show the whole run" icon={<X />} onClick={onClose} />
      </div>
      {record?.childRunId && <RelatedRun id={record.childRunId}>This step started a run of another flow.</RelatedRun>}
      {!record || record.status === "skipped" ? (
        <div className="min-h-0 flex-1 border-t">
          {isRunning ? <LoadingState label={progress} /> : <NotRun isSkipped={!!record} isOver={!!run.finishedAt} />}
        </div>
      ) : (
        <Tabs value={tab} onValueChange={setChosen} className="flex-1">
          <TabList label="About this step">
            {failure && <Tab value="error">Error</Tab>}
            {reply && <Tab value="answer">Answer</Tab>}
            <Tab value="output">Output</Tab>
            <Tab value="input">Input</Tab>
            <Tab value="logs" count={record.logs.length + record.warnings.length}>
              Logs
            </Tab>
            {hasCalls && <Tab value="calls">Calls</Tab>}
            <Tab value="stats">Stats</Tab>
          </TabList>
          {failure && (
            <TabPanel value="error" className="overflow-y-auto">
              <div className="flex h-full flex-col">
                {record.port && (
                  <Notice className="mx-3 mt-3">This step handles its errors, so the run went on.</Notice>
                )}
                {record.warnings.length > 0 && (
                  <Notice tone="warning" className="mx-3 mt-3">
                    {record.warnings.join(" ")}
                  </Notice>
                )}
                <SentRequest step={step} scope={scope} />
                <FailureView failure={failure} code={sourceOf(step)} />
                <h3 className="border-t px-3.5 pt-2.5 text-xs font-medium">
                  {failure.line === undefined ? "The step's input" : "The input that caused it"}
                </h3>
                <div className="min-h-48 flex-1 basis-0">{input}</div>
              </div>
            </TabPanel>
          )}
          {reply && (
            <TabPanel value="answer">
              <StepAnswer run={run} stepKey={step.key} record={record} reply={reply} />
            </TabPanel>
          )}
          <TabPanel value="output">
            {record.outputIn ? (
              loading
            ) : record.status === "succeeded" || record.port ? (
              <DataView label="Output" root={["steps", step.key]} value={record.output} />
            ) : (
              <EmptyState
                title="No output"
                description={
                  record.status === "waiting" ? "The step is still waiting." : "The step ended before it gave one."
                }
              />
            )}
          </TabPanel>
          <TabPanel value="input">{input}</TabPanel>
          <TabPanel value="logs">
            <LogView logs={record.logs} warnings={record.warnings} />
          </TabPanel>
          <TabPanel value="calls">
            <StepCalls run={run} stepKey={step.key} passes={passes} />
          </TabPanel>
          <TabPanel value="stats" className="overflow-y-auto">
            <Stats record={record} />
          </TabPanel>
        </Tabs>
      )}
    </section>
  );
}

function StepAnswer({
  run,
  stepKey,
  record,
  reply,
}: {
  run: RunDetail;
  stepKey: string;
  record: RunStep;
  reply: WebhookReply;
}) {
  if (!hasCaller(run.source)) return <AnswerView answer={reply} note="Not sent: no caller was waiting for this run" />;
  if (record.warnings.includes(ALREADY_ANSWERED))
    return <AnswerView answer={reply} note="Not sent: the call was already answered" />;
  return <AnswerView answer={run.answer?.step === stepKey ? run.answer : reply} note="Sent to the caller" />;
}

function NotRun({ isSkipped, isOver }: { isSkipped: boolean; isOver: boolean }) {
  if (isSkipped) return <EmptyState title="Skipped" description="The run took no edge that leads to this step." />;
  return <EmptyState title={isOver ? "This step did not run" : "Waiting for the steps before it"} />;
}

function Stats({ record: { stats, limits, attempts, startedAtMs, port, passCount } }: { record: RunStep }) {
  return (
    <Facts
      facts={{
        Started: startedAtMs === undefined ? undefined : `${formatDuration(startedAtMs)} into the run`,
        Time: formatDuration(stats.wallTimeMs),
        "CPU time": formatDuration(stats.cpuTimeMs),
        Attempts: attempts,
        Passes: passCount && formatCount(passCount),
        Requests: formatCount(stats.fetchCount),
        "Collection calls": formatCount(stats.dbQueryCount),
        "Left by the port": port,
        "Time limit": limits && formatDuration(limits.timeoutMs),
        "Memory limit": limits && `${limits.memoryMb} MB`,
      }}
    />
  );
}
