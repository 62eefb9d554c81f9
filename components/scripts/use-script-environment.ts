import { useMemo } from "react";
import { useProjectTypes } from "@/components/resources/use-project-types";
import type { ScriptEnvironment } from "@/lib/editor/completion/environment";
import { scriptEnvironment } from "@/lib/editor/completion/names";
import { startScope } from "@/lib/engine/start-scope";
import type { Json } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import type { ScriptSettings } from "@/lib/sdk";
import { codeConfig } from "@/lib/steps/code/config";

const NO_FLOW: Flow = { runnel: 1, name: "Test", steps: [], edges: [] };

/** What a saved script can refer to when it is tested on this mock input. */
export function useScriptEnvironment(script: ScriptSettings, mock: Json | undefined): ScriptEnvironment {
  const { language, style } = script;
  const networkAccess = script.allowed_hosts.length > 0 ? "on" : "off";
  const { collections } = useProjectTypes();
  return useMemo(() => {
    const setting = { flow: NO_FLOW, stepKey: "script", config: codeConfig.parse({ language, style, networkAccess }) };
    const scope = startScope(NO_FLOW, { input: mock });
    // Tools are listed by the step that runs the script, so here there are none.
    return { ...scriptEnvironment(setting, [scope]), project: { collections } };
  }, [language, style, networkAccess, mock, collections]);
}
