"use client";

import { useCallback, useEffect, useMemo, useState, type RefObject } from "react";
import { ForEditors } from "@/components/account/use-role";
import type { CodeEditorHandle } from "@/components/code-editor";
import { DebuggedEditor } from "@/components/debugger/debugged-editor";
import { useIsDebugging } from "@/components/debugger/use-debugging";
import { useEditor } from "@/components/editor/editor-context";
import { useApiTypes } from "@/components/resources/use-operations";
import { useProjectTypes } from "@/components/resources/use-project-types";
import { revealSetting, StepSettings } from "@/components/step-settings";
import { ScriptLinks, useSavedScript } from "@/components/step-settings/kinds/saved-script";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import { writePath } from "@/lib/editor/completion/notation";
import type { Mark } from "@/lib/editor/hints/hint";
import { scriptEnvironment, scriptValues } from "@/lib/editor/completion/names";
import { repliesOf } from "@/lib/editor/completion/replies";
import { hasOwnCode } from "@/lib/editor/step-test/diagnose";
import type { Path } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { STYLES } from "@/lib/script/styles";
import { configOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { withSavedScript } from "@/lib/steps/code/job";
import { CodePickers } from "./code-pickers";
import { CodeTools, type Grants } from "./code-tools";
import { WithInput } from "./input-pane";
import { Strip } from "./real-inputs/strip";
import { useRealInputs } from "./real-inputs/use-strip";
import { useFilledInput } from "./use-filled-input";
import { useScopes } from "./use-scopes";
import { preview, useTestingState } from "./use-testing";

interface CodeStepProps {
  step: Step;
  marks: Mark[];
  editorRef: RefObject<CodeEditorHandle | null>;
  onAddInput(): void;
}

/** What the script can read. Typing does not change it, so neither the Input pane nor the types are made again. */
function useScriptData(step: Step, config: CodeConfig, realScopes: Scope[]) {
  const editor = useEditor();
  const seen = useScopes();
  const calls = useTestingState((state) => state.calls);
  const replies = useMemo(() => repliesOf(calls), [calls]);
  const settings = stringifyJson({ ...config, code: undefined });
  const project = useProjectTypes();
  const [steady, setSteady] = useState({ settings, config });
  if (steady.settings !== settings) setSteady({ settings, config });
  const scopes = useFilledInput(steady.config.input, seen);
  const apis = useApiTypes(steady.config.connections, config.code);
  return useMemo(() => {
    const setting = { flow: editor.store.getState().flow, stepKey: step.key, config: steady.config };
    return {
      environment: { ...scriptEnvironment(setting, scopes, realScopes), project, replies, apis },
      values: scopes[0] ? scriptValues(setting, scopes[0]) : {},
    };
  }, [editor, step.key, steady, scopes, realScopes, project, replies, apis]);
}

export function CodeStep({ step, marks, editorRef, onAddInput }: CodeStepProps) {
  const editor = useEditor();
  const inlineValues = useTestingState((state) => state.previewed?.inlineValues);
  const isOutdated = useTestingState((state) => !state.previewed);
  const busyLines = useTestingState(({ pending }) =>
    pending?.status === "running" && pending.key === step.key ? pending.lines : undefined,
  );
  // The timeline then takes the place of the tools under the code.
  const isDebugging = useIsDebugging();
  const own = configOf(step) as CodeConfig;
  const script = useSavedScript(own.scriptId);
  const config = script ? withSavedScript(own, script) : own;
  const hasCode = hasOwnCode(own) || script !== undefined;
  const { language } = config;
  const { realScopes, unreached } = useRealInputs(step.key);
  const { environment, values } = useScriptData(step, config, realScopes);
  const [chosenTab, setTab] = useState("code");
  const tab = hasCode ? chosenTab : "settings";
  const format = useCallback((path: Path) => writePath(path, language), [language]);
  const pick = useCallback((path: Path) => editorRef.current?.insert(format(path)), [editorRef, format]);

  useEffect(() => preview.warm(language), [language]);

  const write = (code: string, more?: Grants) =>
    editor.edit((flow) => updateConfig(flow, step.key, { code, ...more }), { coalesce: `code:${step.key}` });

  const showNetwork = useCallback(() => {
    setTab("settings");
    revealSetting("networkAccess");
  }, []);

  return (
    <Tabs value={tab} onValueChange={setTab} className="h-full">
      <TabList
        label="Code and settings"
        actions={<CodePickers stepKey={step.key} config={config} onShowNetwork={showNetwork} />}
      >
        <Tab value="code" disabled={!hasCode} onClick={() => setTab("code")}>
          Code
        </Tab>
        <Tab value="settings">Settings</Tab>
      </TabList>
      <div className="min-h-0 flex-1">
        <WithInput value={values} formatPath={format} onPick={pick} onAddInput={onAddInput}>
          <TabPanel value="code" tabIndex={-1} className="flex h-full flex-col data-[state=inactive]:hidden">
            <div className="min-h-0 flex-1">
              <DebuggedEditor
                ref={editorRef}
                label="Code"
                placeholder={STYLES[config.style].description}
                modelId={script ? undefined : "code"}
                readOnly={script !== undefined}
                value={config.code}
                onChange={script ? undefined : write}
                {...{ language, environment, marks, inlineValues, isOutdated, busyLines, unreached }}
              />
            </div>
            <Strip />
            {script ? (
              <div className="flex h-8 shrink-0 items-center gap-1 pr-1.5 pl-3 text-xs text-faint">
                <span className="mr-auto truncate">
                  Saved script <span className="font-medium text-fg">{script.name}</span>
                </span>
                <ScriptLinks script={script} />
              </div>
            ) : isDebugging ? null : (
              <ForEditors>
                <CodeTools
                  {...{ config, environment }}
                  onReplace={write}
                  onFormat={() => editorRef.current?.format()}
                  focusCode={() => editorRef.current?.goTo(1)}
                />
              </ForEditors>
            )}
          </TabPanel>
          <TabPanel value="settings" tabIndex={-1} className="h-full">
            <StepSettings step={step} />
          </TabPanel>
        </WithInput>
      </div>
    </Tabs>
  );
}
