"use client";

import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from "react";
import { FieldScopeContext, UndoScope, type CodeEditorHandle } from "@/components/code-editor";
import { Timeline } from "@/components/debugger/timeline";
import { useDebugKeys } from "@/components/debugger/use-debug-keys";
import { DebuggingContext, useIsDebugging } from "@/components/debugger/use-debugging";
import { useEditorState } from "@/components/editor/editor-context";
import { canvasView, usePanels } from "@/components/editor/panels";
import { useResources } from "@/components/resources/kinds";
import { Split, useSteady } from "@/components/ui";
import { stepOf } from "@/lib/editor";
import { expressionNames, secretsName, templateNames } from "@/lib/editor/completion/names";
import { isTrigger } from "@/lib/flow/graph";
import type { Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { CodeStep } from "./code-step";
import { FormStep } from "./form-step";
import { InspectorHeader } from "./inspector-header";
import { TestPanel, type TestTab } from "./test-panel";
import { useFindings } from "./use-findings";
import { useScopes } from "./use-scopes";
import { preview, useLivePreview, useTesting, useTestingState } from "./use-testing";

/** The open step: its code or form above, and its test panel below. */
export function Inspector() {
  useLivePreview();
  const { debugging } = useTesting();
  const step = useEditorState((state) => stepOf(state, state.openKey));
  const identity = useEditorState((state) => state.identities.get(state.openKey ?? ""));
  const isFollowed = useTestingState((state) => state.subject?.step.key === step?.key);
  if (!step || !identity || !isFollowed) return null;
  return (
    <UndoScope value={identity.edition}>
      <DebuggingContext value={debugging}>
        <StepInspector key={identity.id} step={step} />
      </DebuggingContext>
    </UndoScope>
  );
}

/** The Debug tab comes and goes with the debugger. */
function useTestTab(step: Step, isDebugged: boolean) {
  const [tab, setTab] = useState<TestTab>(isDebugged ? "debug" : isTrigger(step) ? "ctx" : "output");
  const [wasDebugged, setWasDebugged] = useState(isDebugged);
  if (wasDebugged !== isDebugged) {
    setWasDebugged(isDebugged);
    if (isDebugged || tab === "debug") setTab(isDebugged ? "debug" : "output");
  }
  return [tab, setTab] as const;
}

function StepInspector({ step }: { step: Step }) {
  const testing = useTesting();
  const scopes = useScopes();
  const isAssumed = useTestingState((state) => !state.seen);
  const findings = useFindings(step.key);
  const code = useRef<CodeEditorHandle>(null);
  const isScript = step.kind === "code";
  const isDebugging = useIsDebugging();
  const [tab, setTab] = useTestTab(step, isDebugging && isScript);
  useDebugKeys(testing.debugging, isScript);
  const { readsSecrets = false } = definitionOf(step);
  const { items: secrets } = useResources("secrets", readsSecrets);
  const fieldScope = useMemo(() => {
    const forTemplates = [...templateNames(scopes), ...(readsSecrets ? secretsName(secrets) : [])];
    const { evaluate } = preview;
    return { scope: scopes[0], isAssumed, evaluate, names: expressionNames(scopes), templateNames: forTemplates };
  }, [isAssumed, scopes, readsSecrets, secrets]);

  // What is typed next is meant for the new step. On the canvas, each letter would be a command.
  const isAdded = usePanels((panels) => panels.added === step.key);
  useEffect(() => {
    if (!isAdded) return;
    usePanels.setState({ added: null });
    if (code.current) code.current.startTyping();
    else document.getElementById("inspector")?.focus();
  }, [isAdded]);

  // The debugger opens the next step by itself.
  useEffect(() => {
    if (isDebugging) canvasView()?.reveal(step.key, true);
  }, [isDebugging, step.key]);

  const run = useSteady(() => {
    if (tab === "ctx" || tab === "debug") setTab("output");
    void testing.run();
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run();
  }

  const onAddInput = () => setTab("ctx");
  return (
    <div className="@container/inspector flex size-full min-w-0 flex-col bg-surface" onKeyDown={onKeyDown}>
      <InspectorHeader stepKey={step.key} />
      <FieldScopeContext value={fieldScope}>
        <Split
          id="test-panel"
          label="Resize the test panel"
          direction="column"
          defaultSize={Math.round(window.innerHeight / 3)}
          minRest={200}
          className="flex-1"
        >
          <div className="flex h-full flex-col">
            <div className="min-h-0 flex-1">
              {isScript ? (
                <CodeStep step={step} marks={findings.marks} editorRef={code} onAddInput={onAddInput} />
              ) : (
                <FormStep step={step} onAddInput={onAddInput} />
              )}
            </div>
            {isDebugging && <Timeline isScript={isScript} />}
          </div>
          <TestPanel
            {...{ step, findings, tab }}
            onTabChange={setTab}
            onRun={run}
            onGoToLine={isScript ? (line, column) => code.current?.goTo(line, column) : undefined}
          />
        </Split>
      </FieldScopeContext>
    </div>
  );
}
