"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { ReplayDialog } from "@/components/replay/replay-dialog";
import { api, infoQuery } from "@/components/account/api";
import { NotOpen } from "@/components/shell/not-open";
import type { SavedFlow, ServerInfo } from "@/lib/sdk";
import { CommandPalette, ConnectDialog } from "./command-palette";
import { ConflictDialog } from "./conflict-dialog";
import { EditorContext } from "@/components/editor/editor-context";
import { FlowSettingsDialog } from "./flow-settings-dialog";
import { Header } from "./header";
import { KeyList } from "./key-list";
import { usePanels } from "@/components/editor/panels";
import { RenameDialog } from "./rename-dialog";
import { useKeys } from "./use-keys";
import { useSession } from "./use-session";

const DIALOGS = {
  commands: <CommandPalette />,
  connect: <ConnectDialog />,
  keys: <KeyList />,
  settings: <FlowSettingsDialog />,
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

function OpenFlow({ saved, info, children }: { saved: SavedFlow; info: ServerInfo; children: ReactNode }) {
  const editor = useSession(saved, info);
  // Following a run that a trigger started would put Stop, for real work, in the place of Run.
  const lastRunId = saved.lastRun?.finishedAt || saved.lastRun?.source === "manual" ? saved.lastRun.id : undefined;
  useEffect(() => {
    // A run named in the address is shown in its place.
    const isNamed = !location.pathname.endsWith("/runs") && new URLSearchParams(location.search).has("run");
    if (lastRunId && !isNamed) void editor.showRun(lastRunId);
  }, [editor, lastRunId]);
  return (
    <EditorContext value={editor}>
      <Header />
      <main className="min-h-0 flex-1">{children}</main>
      <KeysAndDialogs />
    </EditorContext>
  );
}

function Loader({ flowId, children }: { flowId: string; children: ReactNode }) {
  // Read once, and never from a cache: from then on the editor holds the draft.
  const { data, error, refetch } = useQuery({
    queryKey: ["editor", flowId],
    queryFn: ({ signal, client }) => Promise.all([api.flows.get(flowId, { signal }), client.fetchQuery(infoQuery)]),
    staleTime: Infinity,
    gcTime: 0,
  });
  if (data)
    return (
      <OpenFlow saved={data[0]} info={data[1]}>
        {children}
      </OpenFlow>
    );
  return <NotOpen noun="flow" listHref="/" error={error} onRetry={refetch} read={({ flows }) => flows.get(flowId)} />;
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
