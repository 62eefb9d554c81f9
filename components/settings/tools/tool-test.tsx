import { useMutation } from "@tanstack/react-query";
import { JsonEditor } from "@/components/code-editor";
import { useMockInput } from "@/components/resources/mock-input";
import { TestButton, testOnKey } from "@/components/resources/test-button";
import { TestResult } from "@/components/resources/test-result";
import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { Dialog } from "@/components/ui";
import { argumentFields } from "@/lib/editor/completion/project-types";
import type { Script, Tool } from "@/lib/sdk";

export function ToolTest({ tool, scripts, onClose }: { tool: Tool; scripts?: Script[]; onClose(): void }) {
  const mock = useMockInput(tool.id, Object.fromEntries(argumentFields(tool, scripts).map((name) => [name, ""])));
  const test = useMutation({ mutationFn: () => api.tools.test(tool.id, mock.value) });
  const run = () => test.isPending || test.mutate();
  return (
    <Dialog open onOpenChange={onClose} size="lg" title={`Test ${tool.name}`}>
      <div className="flex flex-col gap-4" onKeyDown={testOnKey(run)}>
        <div>
          <Setting label="Argument" group>
            <JsonEditor label="Argument" lines={{ min: 3, max: 10 }} {...mock} />
          </Setting>
        </div>
        <div className="h-72 overflow-hidden rounded-lg border">
          <TestResult
            test={test}
            hint="The call is real: it makes its requests, and writes its records."
            actions={<TestButton isRunning={test.isPending} onRun={run} />}
          />
        </div>
      </div>
    </Dialog>
  );
}
