"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import { ReplayDialog } from "@/components/replay/replay-dialog";
import { api, infoQuery } from "@/components/account/api";
import { LeftFlows } from "@/components/flows/left-flows";
import { useKnownProject } from "@/components/inspector/use-known-project";
import { useBreakageWatch } from "@/components/inspector/use-testing";
import { NotOpen } from "@/components/shell/not-open";
import type { RunSummary, SavedFlow, ServerInfo } from "@/lib/sdk";
import { CommandPalette, ConnectDialog } from "./command-palette";
import { ConflictDialog } from "./conflict-dialog";
import { EditorContext } from "@/components/editor/editor-context";
import { FlowSettingsDialog } from "./flow-settings-dialog";
import { Header } from "./header";
import { KeyList } from "./key-list";
import { usePanels } from "@/components/editor/panels";
import { RenameDialog } from "./rename-dialog";
import { SubFlowDialog } from "./sub-flow-dialog";
import { useFailureSample, useSyntaxCheck } from "./use-flow-checks";
import { useKeys } from "./use-keys";
import { useSession } from "./use-session";

const DIALOGS = {
  commands: <CommandPalette />,
  connect: <ConnectDialog />,
  keys: <KeyList />,
  settings: <FlowSettingsDialog />,
  subFlow: <SubFlowDialog />,
  conflict: <ConflictDialog />,
  replay: <ReplayDialog opensOn="runs" />,
  tests: <ReplayDialog opensOn="tests" />,
};

function KeysAndDialogs() {
  useKeys();
  const dialog = usePanels((panels) => panels.dialog);
  const renaming = usePanels((panels) => panels.renaming);
  return (
    <>
      {dialog && DIALOGS[dialog]}
      {renaming !== null && <RenameDialog from={renaming} />}
    </>
  );
}

function Checks() {
  useKnownProject();
  useBreakageWatch();
  return null;
}

interface OpenFlowProps {
  saved: SavedFlow;
  info: ServerInfo;
  /** The flow's latest run, a test or not. */
  latest?: RunSummary;
  children: ReactNode;
}

function OpenFlow({ saved, info, latest, children }: OpenFlowProps) {
  const editor = useSession(saved, info);
  useSyntaxCheck(editor);
  useFailureSample(editor, info.publicUrl);
  // Following a run that a trigger started would put Stop, for real work, in the place of Run.
  const lastRunId = latest?.finishedAt || latest?.source === "manual" ? latest.id : undefined;
  // A run can be many megabytes, and the Runs tab has no use for this one.
  const isOnRuns = usePathname().endsWith("/runs");
  useEffect(() => {
    // A run named in the address is shown in its place.
    const hasOther = editor.store.getState().run || new URLSearchParams(location.search).has("run");
    if (lastRunId && !isOnRuns && !hasOther) void editor.showRun(lastRunId);
  }, [editor, lastRunId, isOnRuns]);
  return (
    <EditorContext value={editor}>
      <Header />
      <main className="min-h-0 flex-1">{children}</main>
      <KeysAndDialogs />
      <Checks />
    </EditorContext>
  );
}

function Loader({ flowId, children }: { flowId: string; children: ReactNode }) {
  // Read once, and never from a cache: from then on the editor holds the draft.
  const { data, error, refetch } = useQuery({
    queryKey: ["editor", flowId],
    queryFn: ({ signal, client }) =>
      Promise.all([
        api.flows.get(flowId, { signal }),
        client.fetchQuery(infoQuery),
        api.runs.list({ flowId, limit: 1 }, { signal }),
      ]),
    staleTime: Infinity,
    gcTime: 0,
  });
  if (data)
    return (
      <OpenFlow saved={data[0]} info={data[1]} latest={data[2].data[0]}>
        {children}
      </OpenFlow>
    );
  return (
    <>
      {error && <LeftFlows id={flowId} />}
      <NotOpen noun="flow" listHref="/" error={error} onRetry={refetch} read={({ flows }) => flows.get(flowId)} />
    </>
  );
}

/** Holds an open flow for its Editor, Runs and Versions tabs, so that edits and undo outlive a change of tab. */
export function FlowFrame({ flowId, children }: { flowId: string; children: ReactNode }) {
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      <Loader key={flowId} flowId={flowId}>
        {children}
      </Loader>
    </div>
  );
}
