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
  const { language, style, collections, tools } = script;
  const networkAccess = script.allowed_hosts.length > 0 ? "on" : "off";
  const project = useProjectTypes();
  return useMemo(() => {
    const setting = {
      flow: NO_FLOW,
      stepKey: "script",
      config: codeConfig.parse({ language, style, networkAccess, collections, tools }),
    };
    const scope = startScope(NO_FLOW, { input: mock });
    return { ...scriptEnvironment(setting, [scope]), project };
  }, [language, style, networkAccess, mock, collections, tools, project]);
}
