import type { UseMutationResult } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { DataView, FailureView, LogView } from "@/components/data-view";
import { EmptyState, ErrorState, formatDuration, LoadingState, plural, StatusBadge } from "@/components/ui";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui";
import type { ScriptTest } from "@/lib/sdk";

interface TestResultProps {
  test: Pick<UseMutationResult<ScriptTest>, "data" | "error" | "isPending">;
  /** What to say before the first test. */
  hint: string;
  /** Shown at the far end of the line of stats. */
  note?: string | false;
  actions?: ReactNode;
  onGoToLine?(line: number, column?: number): void;
}

function Stats({ result: { error, stats }, note }: { result: ScriptTest; note: ReactNode }) {
  const figures = [
    formatDuration(stats.wallTimeMs),
    `CPU ${formatDuration(stats.cpuTimeMs)}`,
    plural(stats.fetchCount, "request"),
    plural(stats.dbQueryCount, "query", "queries"),
  ];
  return (
    <>
      <StatusBadge status={error ? "failed" : "succeeded"} />
      <span className="truncate tabular-nums">{figures.join(" · ")}</span>
      <span className="ml-auto truncate text-warning">{note}</span>
    </>
  );
}

/** The output, logs and stats of a script's or a tool's test. */
export function TestResult({ test: { data: result, error, isPending }, hint, note, ...props }: TestResultProps) {
  const { logs = [], warnings = [] } = result ?? {};

  function output() {
    if (isPending) return <LoadingState label="Running" />;
    if (error) return <ErrorState title="The test did not run" error={error} />;
    if (!result) return <EmptyState icon={<FlaskConical />} title="Not tested yet" description={hint} />;
    if (result.error) return <FailureView failure={result.error} onGoToLine={props.onGoToLine} />;
    return <DataView label="Output" value={result.output} />;
  }

  return (
    <section aria-label="Test" className="flex h-full flex-col">
      <Tabs defaultValue="output" className="flex-1">
        <TabList label="Test" actions={props.actions}>
          <Tab value="output">Output</Tab>
          <Tab value="logs" count={logs.length + warnings.length}>
            Logs
          </Tab>
        </TabList>
        <TabPanel value="output" className="overflow-y-auto">
          {output()}
        </TabPanel>
        <TabPanel value="logs">
          <LogView logs={logs.map((text) => ({ level: "log", text }))} warnings={warnings} />
        </TabPanel>
      </Tabs>
      <div
        role="status"
        aria-label="Stats"
        className="flex h-8 shrink-0 items-center gap-2 border-t bg-sunken px-2 text-2xs text-faint"
      >
        {result && <Stats {...{ result, note }} />}
      </div>
    </section>
  );
}
