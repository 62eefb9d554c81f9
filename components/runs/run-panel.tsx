import { useQuery } from "@tanstack/react-query";
import { DataView, FailureView } from "@/components/data-view";
import { api } from "@/components/account/api";
import {
  CopyButton,
  EmptyState,
  formatDateTime,
  formatDuration,
  LoadingState,
  Tab,
  TabList,
  TabPanel,
  Tabs,
} from "@/components/ui";
import type { JsonObject } from "@/lib/flow/json";
import type { RunDetail } from "@/lib/sdk";
import { AnswerView } from "./answer-view";
import { Facts } from "./facts";
import { RelatedRun } from "./related-run";
import { Source, whatRan } from "./source";

function Outcome({ run }: { run: RunDetail }) {
  if (run.status === "waiting")
    return (
      <EmptyState title="No output yet" description="The run is suspended until what it waits for has happened." />
    );
  if (!run.finishedAt) return <LoadingState label="Waiting for the run to end" />;
  if (run.status === "succeeded") return <DataView label="Output" value={run.output} />;
  if (run.status === "failed" && run.error) return <FailureView failure={run.error} />;
  return <EmptyState title="No output" description="The run was cancelled before it ended." />;
}

function Details({ run }: { run: RunDetail }) {
  const { data: seconds } = useQuery({
    queryKey: ["runs", "usage", run.id, run.finishedAt],
    queryFn: async () => (await api.usage({ runId: run.id })).total.containerSeconds,
  });
  return (
    <Facts
      facts={{
        Trigger: <Source source={run.source} />,
        "What ran": whatRan(run),
        Started: formatDateTime(run.createdAt),
        Ended: run.finishedAt ? formatDateTime(run.finishedAt) : undefined,
        Time: run.durationMs === null ? undefined : formatDuration(run.durationMs),
        "Container time": seconds ? formatDuration(seconds * 1000) : undefined,
        Id: (
          <>
            <code className="truncate">{run.id}</code>
            <CopyButton label="Copy the id" text={run.id} />
          </>
        ),
      }}
    />
  );
}

/** The run as a whole. */
export function RunPanel({ run }: { run: RunDetail }) {
  return (
    <section aria-label="Whole run" className="flex h-full flex-col bg-surface">
      <div className="flex h-11 shrink-0 items-center justify-between px-3.5">
        <h2 className="font-medium">Whole run</h2>
        <p className="text-xs text-faint">Pick a step to see what it saw and gave</p>
      </div>
      {run.parentRunId && (
        <RelatedRun id={run.parentRunId}>A Sub-flow step of another run started this one.</RelatedRun>
      )}
      <Tabs defaultValue="output" className="flex-1">
        <TabList label="About this run">
          <Tab value="output">Output</Tab>
          {run.answer && <Tab value="answer">Answer</Tab>}
          <Tab value="input">Input</Tab>
          <Tab value="state">State</Tab>
          <Tab value="details">Details</Tab>
        </TabList>
        <TabPanel value="output" className="overflow-y-auto">
          <Outcome run={run} />
        </TabPanel>
        {run.answer && (
          <TabPanel value="answer">
            <AnswerView answer={run.answer} note={`Sent to the caller by ${run.answer.step ?? "the trigger"}`} />
          </TabPanel>
        )}
        <TabPanel value="input">
          <DataView label="Run input" root={[]} value={run.ctx as JsonObject} />
        </TabPanel>
        <TabPanel value="state">
          <DataView label="State" root={["state"]} value={run.state} />
        </TabPanel>
        <TabPanel value="details" className="overflow-y-auto">
          <Details run={run} />
        </TabPanel>
      </Tabs>
    </section>
  );
}
