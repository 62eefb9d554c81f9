import { useMutation } from "@tanstack/react-query";
import { useMemo, useRef, type ReactNode } from "react";
import { useStore } from "zustand";
import { CodeEditor, JsonEditor, type CodeEditorHandle } from "@/components/code-editor";
import { CodeTools } from "@/components/inspector/code-tools";
import { useMockInput } from "@/components/resources/mock-input";
import { TestButton, testOnKey } from "@/components/resources/test-button";
import { TestResult } from "@/components/resources/test-result";
import { api } from "@/components/account/api";
import { Split } from "@/components/ui";
import type { Mark } from "@/lib/editor/hints/hint";
import type { CodeConfig } from "@/lib/steps/code/config";
import type { ScriptDraft } from "./script-draft";
import { useScriptEnvironment } from "./use-script-environment";

interface ScriptWorkspaceProps {
  id: string;
  draft: ScriptDraft;
  config: CodeConfig;
  readOnly: boolean;
  /** Shown beside the code and its test. */
  children: ReactNode;
}

/** The code, and under it the test. */
export function ScriptWorkspace({ id, draft, config, readOnly, children }: ScriptWorkspaceProps) {
  const values = useStore(draft.store, (state) => state.values);
  const { code, language } = values;
  const mock = useMockInput(id);
  const environment = useScriptEnvironment(values, mock.value);
  const editor = useRef<CodeEditorHandle>(null);

  const test = useMutation({
    async mutationFn(_testedCode: string) {
      await draft.save().catch(() => {
        throw new Error("A test runs the saved script, and your edits are not saved.");
      });
      return (await api.automate.testScript(id, mock.value)).data;
    },
  });
  const run = () => readOnly || test.isPending || test.mutate(code);
  const isCurrent = test.variables === code;
  const failure = isCurrent ? test.data?.error : undefined;
  const marks = useMemo(
    (): Mark[] => (failure?.line === undefined ? [] : [{ ...failure, line: failure.line, severity: "error" }]),
    [failure],
  );

  const write = (next: string) => draft.edit({ code: next });
  return (
    <div className="min-h-0 flex-1" onKeyDown={testOnKey(run)}>
      <Split
        id="script-settings"
        label="Resize the settings"
        defaultSize={300}
        minSize={220}
        minRest={480}
        stacked={["", ""]}
        className="max-md:overflow-y-auto"
      >
        <Split
          id="script-test"
          label="Resize the test panel"
          direction="column"
          defaultSize={260}
          minRest={160}
          stacked={["max-md:h-80", ""]}
        >
          <div className="flex h-full flex-col">
            <div className="min-h-0 flex-1">
              <CodeEditor
                ref={editor}
                label="Code"
                modelId={`script/${id}`}
                value={code}
                onChange={write}
                {...{ language, environment, marks, readOnly }}
              />
            </div>
            {!readOnly && (
              <CodeTools
                {...{ config, environment }}
                onReplace={write}
                onFormat={() => editor.current?.format()}
                focusCode={() => editor.current?.goTo(1)}
              />
            )}
          </div>
          {!readOnly && (
            <Split
              id="script-mock"
              label="Resize the mock input"
              sized="first"
              defaultSize={300}
              minRest={280}
              stacked={["max-md:h-36", "max-md:h-64"]}
            >
              <div className="flex h-full flex-col">
                <h2 className="flex h-9 shrink-0 items-center border-b px-3 text-xs font-medium">Mock input</h2>
                <div className="min-h-0 flex-1">
                  <JsonEditor label="Mock input" placeholder='e.g. { "id": 7 }' {...mock} />
                </div>
              </div>
              <TestResult
                test={test}
                hint="The fields of the mock input complete in the code. A test runs on the server: its requests and writes are real."
                note={!isCurrent && "The code has changed since"}
                actions={<TestButton isRunning={test.isPending} onRun={run} />}
                onGoToLine={(line, column) => editor.current?.goTo(line, column)}
              />
            </Split>
          )}
        </Split>
        {children}
      </Split>
    </div>
  );
}
