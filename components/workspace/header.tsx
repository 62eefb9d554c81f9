import { ChevronRight, Eye, History, Redo2, Settings2, Undo2 } from "lucide-react";
import Link from "next/link";
import { useRouter, useSelectedLayoutSegment } from "next/navigation";
import { lazy, Suspense, useState } from "react";
import { useListHref } from "@/components/shell/list-address";
import { ThemeSwitch } from "@/components/shell/theme-switch";
import { Badge, Button, Logo, NavLink, Tooltip } from "@/components/ui";
import { PublishButton } from "@/components/versions/publish-button";
import { updateFlow } from "@/lib/editor";
import { CommandButton } from "@/components/editor/command-controls";
import { COMMANDS } from "@/components/editor/commands";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { useImportReports } from "@/components/editor/import-reports";
import { canvasView, openDialog } from "@/components/editor/panels";
import { ProblemList } from "./problem-list";
import { RunMenu } from "./run-menu";
import { SaveIndicator } from "./save-indicator";

const ImportChecklist = lazy(() => import("./import-checklist"));

function FlowName() {
  const editor = useEditor();
  const name = useEditorState((state) => state.flow.name);
  // An emptied box is shown, but the flow keeps a name.
  const [blank, setBlank] = useState<string>();
  return (
    <>
      <title>{`${name} · Runnel`}</title>
      <h1 className="sr-only">{name}</h1>
      <input
        aria-label="Flow name"
        value={blank ?? name}
        readOnly={useReadOnly()}
        spellCheck={false}
        onChange={({ target: { value } }) => {
          setBlank(value.trim() ? undefined : value);
          if (value.trim()) editor.edit((flow) => updateFlow(flow, { name: value }), { coalesce: "name" });
        }}
        onBlur={() => setBlank(undefined)}
        onKeyDown={({ key, currentTarget }) => (key === "Enter" || key === "Escape") && currentTarget.blur()}
        className="field-sizing-content h-7 max-w-72 min-w-12 truncate rounded-md px-1.5 font-semibold focus-inset hover:bg-hover"
      />
    </>
  );
}

const TABS = [
  { label: "Editor", segment: null },
  { label: "Runs", segment: "runs" },
  { label: "Versions", segment: "versions" },
];

export function Header() {
  const editor = useEditor();
  const router = useRouter();
  const readOnly = useReadOnly();
  const shown = useSelectedLayoutSegment();
  const flowId = useEditorState((state) => state.flowId);
  const report = useImportReports(({ reports }) => reports[flowId]);
  const listHref = useListHref("/");
  const home = `/flows/${flowId}`;
  function showStep(key: string) {
    editor.open(key);
    if (shown === null) canvasView()?.reveal(key, true);
    else router.push(home);
  }
  return (
    <header className="flex min-h-11 shrink-0 flex-wrap items-center justify-end gap-1 border-b bg-surface px-2 py-1.5">
      <div className="flex min-w-0 grow basis-full items-center gap-1 lg:basis-72">
        <Link
          href={listHref}
          className="flex h-7 shrink-0 items-center gap-2 rounded-md px-1.5 text-muted hover:bg-hover hover:text-fg"
        >
          <Logo />
          <span className="max-sm:sr-only">Flows</span>
        </Link>
        <ChevronRight className="text-faint max-sm:hidden" />
        <FlowName />
        <nav aria-label="Flow" className="ml-auto flex gap-0.5 lg:mr-auto lg:ml-3">
          {TABS.map(({ label, segment }) => (
            <NavLink key={label} href={segment ? `${home}/${segment}` : home} current={shown === segment}>
              {label}
            </NavLink>
          ))}
        </nav>
      </div>
      {readOnly ? (
        <Badge icon={<Eye />} className="mx-1">
          View only
        </Badge>
      ) : (
        <SaveIndicator />
      )}
      {report && !readOnly && (
        <Suspense>
          <ImportChecklist report={report} onShowStep={showStep} />
        </Suspense>
      )}
      <ProblemList onShowStep={showStep} />
      <span className="-ml-1 grow lg:hidden" />
      {shown === null && !readOnly && (
        <span className="flex gap-1 max-sm:hidden">
          <CommandButton command={COMMANDS.undo} icon={<Undo2 />} />
          <CommandButton command={COMMANDS.redo} icon={<Redo2 />} />
        </span>
      )}
      <CommandButton command={COMMANDS.settings} icon={<Settings2 />} />
      <span className="flex max-sm:hidden">
        <ThemeSwitch />
      </span>
      <div className="ml-1 flex flex-wrap items-center justify-end gap-2">
        {!readOnly && (
          <Tooltip
            content="See what the draft would change in recent runs and tests"
            shortcut={COMMANDS.replay.keys[0]}
          >
            <Button icon={<History />} className="max-sm:hidden" onClick={() => openDialog("replay")}>
              Replay
            </Button>
          </Tooltip>
        )}
        {shown === null && !readOnly && <RunMenu />}
        <PublishButton flowId={flowId} save={editor.save} onSelectStep={showStep} />
      </div>
    </header>
  );
}
