"use client";

import { useCallback, useEffect, useMemo, useState, type RefObject } from "react";
import { CodeEditor, type CodeEditorHandle } from "@/components/code-editor";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { revealSetting, StepSettings } from "@/components/step-settings";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import { writePath } from "@/lib/editor/completion/notation";
import type { Mark } from "@/lib/editor/hints/hint";
import { scriptEnvironment, scriptValues } from "@/lib/editor/shapes/names";
import { hasOwnCode } from "@/lib/editor/testing-state/diagnose";
import type { Path } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Step } from "@/lib/flow/schema";
import { STYLES } from "@/lib/script/styles";
import { configOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { CodePickers } from "./code-pickers";
import { CodeTools } from "./code-tools";
import { WithInput } from "./input-pane";
import { preview, useTestingState } from "./use-testing";

interface CodeStepProps {
  step: Step;
  marks: Mark[];
  editorRef: RefObject<CodeEditorHandle | null>;
  onAddInput(): void;
}

/** What the script can read. Typing does not change it, so neither the Input pane nor the types are made again. */
function useScriptData(step: Step, config: CodeConfig) {
  const editor = useEditor();
  const scopes = useTestingState((state) => state.scopes);
  const settings = stringifyJson({ ...step.config, code: undefined });
  const [steady, setSteady] = useState({ settings, config });
  if (steady.settings !== settings) setSteady({ settings, config });
  return useMemo(() => {
    const setting = { flow: editor.store.getState().flow, stepKey: step.key, config: steady.config };
    return {
      environment: scriptEnvironment(setting, scopes),
      values: scopes[0] ? scriptValues(setting, scopes[0]) : {},
    };
  }, [editor, step.key, steady, scopes]);
}

export function CodeStep({ step, marks, editorRef, onAddInput }: CodeStepProps) {
  const editor = useEditor();
  const flowId = useEditorState((state) => state.flowId);
  const inlineValues = useTestingState((state) => state.previewed?.inlineValues);
  const config = configOf(step) as CodeConfig;
  const { language } = config;
  const { environment, values } = useScriptData(step, config);
  const [chosenTab, setTab] = useState("code");
  const tab = hasOwnCode(config) ? chosenTab : "settings";
  const format = useCallback((path: Path) => writePath(path, language), [language]);
  const pick = useCallback((path: Path) => editorRef.current?.insert(format(path)), [editorRef, format]);

  useEffect(() => preview.warm(language), [language]);

  const write = (code: string) =>
    editor.edit((flow) => updateConfig(flow, step.key, { code }), { coalesce: `code:${step.key}` });

  function showNetwork() {
    setTab("settings");
    revealSetting("networkAccess");
  }

  return (
    <Tabs value={tab} onValueChange={setTab} className="h-full">
      <TabList
        label="Code and settings"
        actions={<CodePickers stepKey={step.key} config={config} onShowNetwork={showNetwork} />}
      >
        <Tab value="code" disabled={!hasOwnCode(config)} onClick={() => setTab("code")}>
          Code
        </Tab>
        <Tab value="settings">Settings</Tab>
      </TabList>
      <div className="min-h-0 flex-1">
        <WithInput value={values} formatPath={format} onPick={pick} onAddInput={onAddInput}>
          <TabPanel value="code" tabIndex={-1} className="flex h-full flex-col data-[state=inactive]:hidden">
            <div className="min-h-0 flex-1">
              <CodeEditor
                ref={editorRef}
                label="Code"
                placeholder={STYLES[config.style].description}
                modelId={`${flowId}/${step.key}`}
                value={config.code}
                onChange={write}
                {...{ language, environment, marks, inlineValues }}
              />
            </div>
            <CodeTools {...{ config, environment }} onReplace={write} onFormat={() => editorRef.current?.format()} />
          </TabPanel>
          <TabPanel value="settings" tabIndex={-1} className="h-full">
            <StepSettings step={step} />
          </TabPanel>
        </WithInput>
      </div>
    </Tabs>
  );
}
