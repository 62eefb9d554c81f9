"use client";

import { Play, Square } from "lucide-react";
import { memo, useDeferredValue, useMemo } from "react";
import { ForEditors } from "@/components/account/use-role";
import { LogView } from "@/components/data-view";
import { useDebugger, useDebugging } from "@/components/debugger/use-debugging";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, Select, Tab, TabList, TabPanel, Tabs, toastError, Tooltip, type SelectOption } from "@/components/ui";
import { callersBefore, makesCalls } from "@/lib/editor/step-test/recordings";
import type { TestMode } from "@/lib/editor/subject";
import type { Step } from "@/lib/flow/schema";
import { DebugTab } from "./debug-tab";
import { InputCtxTab } from "./input-ctx-tab";
import { OutputTab } from "./output-tab";
import { CallsTab } from "./recorded-calls";
import { SourceBar } from "./source-bar";
import type { Findings } from "./use-findings";
import { useTesting, useTestingState } from "./use-testing";

export type TestTab = "output" | "debug" | "logs" | "calls" | "ctx";

const MODES: SelectOption<TestMode>[] = [
  { value: "previous", label: "Previous", description: "Runs the earlier steps first, then this one" },
  { value: "node", label: "Node", description: "Runs this step alone, on the Input ctx" },
  { value: "last-run", label: "Last run", description: "Runs this step alone, on what it saw in the last run" },
];

interface TestPanelProps {
  step: Step;
  findings: Findings;
  tab: TestTab;
  onTabChange(tab: TestTab): void;
  onRun(): void;
  onGoToLine?(line: number, column?: number): void;
}

/** Run step sends what the earlier steps send, each time. */
function RepeatedSteps({ stepKey }: { stepKey: string }) {
  const flow = useDeferredValue(useEditorState((state) => state.flow));
  const keys = useMemo(() => callersBefore(flow, stepKey).join(", "), [flow, stepKey]);
  if (!keys) return null;
  return (
    <Tooltip content={`Run step first runs ${keys} for real. To leave that out, pin its output or choose Last run.`}>
      <span tabIndex={0} className="max-w-32 min-w-0 truncate text-2xs text-warning">
        Also runs {keys}
      </span>
    </Tooltip>
  );
}

const RunControls = memo(function RunControls({ stepKey, onRun }: { stepKey: string; onRun(): void }) {
  const editor = useEditor();
  const testing = useTesting();
  const mode = useTestingState((state) => state.mode);
  const isRunning = useEditorState((state) => state.run?.status === "running");
  const setMode = (next: TestMode) =>
    testing.setMode(next).catch((error: unknown) => toastError("Cannot use the last run", error));
  return (
    <>
      {mode === "previous" && (
        <ForEditors>
          <RepeatedSteps stepKey={stepKey} />
        </ForEditors>
      )}
      <Select label="Test mode" variant="ghost" size="sm" value={mode} options={MODES} onChange={setMode} />
      <ForEditors>
        <Tooltip
          content={isRunning ? "Cancel the run" : "Run this step on the server"}
          shortcut={isRunning ? undefined : "Mod+Enter"}
        >
          <Button
            size="sm"
            variant="primary"
            className="w-22"
            icon={isRunning ? <Square /> : <Play />}
            // The second click of a double click must not cancel what the first began.
            onClick={({ detail }) => (isRunning ? detail < 2 && editor.cancelRun() : onRun())}
          >
            {isRunning ? "Stop" : "Run step"}
          </Button>
        </Tooltip>
      </ForEditors>
    </>
  );
});

export function TestPanel({ step, findings, tab, onTabChange, onRun, onGoToLine }: TestPanelProps) {
  const { logs = [], warnings = [] } = findings.shown?.record ?? {};
  const callCount = useTestingState((state) => state.calls?.length ?? 0);
  const hasCalls = makesCalls(step);
  const debugging = useDebugging();
  const trace = useDebugger((state) => state.traced?.trace);
  const previewed = useTestingState((state) => state.previewed?.record);

  function showTab(next: TestTab) {
    if (next === "debug" && !debugging.session.getState().isOn) debugging.start();
    onTabChange(next);
  }

  /** `isTraced`: what is on show may be the server's, and then has a moment only if the preview gave the same. */
  function jumpTo(moment: number | undefined, isTraced: boolean) {
    if (moment === undefined || moment < 0 || !isTraced) return undefined;
    return () => {
      debugging.goTo(moment);
      onTabChange("debug");
    };
  }

  const isErrorTraced = previewed?.error?.line === findings.shown?.record.error?.line;
  return (
    <section aria-label="Test" className="flex h-full flex-col">
      <Tabs
        value={tab === "calls" && !hasCalls ? "output" : tab}
        onValueChange={(next) => showTab(next as TestTab)}
        className="flex-1"
      >
        <TabList label="Test" actions={<RunControls stepKey={step.key} onRun={onRun} />}>
          <Tab value="output">Output</Tab>
          {onGoToLine && <Tab value="debug">Debug</Tab>}
          <Tab value="logs" count={logs.length + warnings.length}>
            Logs
          </Tab>
          {hasCalls && (
            <Tab value="calls" count={callCount}>
              Calls
            </Tab>
          )}
          <Tab value="ctx">Input ctx</Tab>
        </TabList>
        <TabPanel value="output">
          <OutputTab {...{ step, findings, onRun, onGoToLine }} onGoToError={jumpTo(trace?.thrownAt, isErrorTraced)} />
        </TabPanel>
        {onGoToLine && (
          <TabPanel value="debug" tabIndex={-1} className="overflow-y-auto">
            <DebugTab {...{ step, onRun, onGoToLine }} />
          </TabPanel>
        )}
        <TabPanel value="logs">
          <LogView
            logs={logs}
            warnings={warnings}
            jumpFor={(at) => jumpTo(trace?.logs[at], previewed?.logs[at]?.text === logs[at]?.text)}
          />
        </TabPanel>
        <TabPanel value="calls">
          <CallsTab stepKey={step.key} />
        </TabPanel>
        <TabPanel value="ctx" tabIndex={-1}>
          <InputCtxTab step={step} />
        </TabPanel>
      </Tabs>
      <SourceBar step={step} shown={findings.shown} />
    </section>
  );
}
