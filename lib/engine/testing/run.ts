import { afterAll } from "vitest";
import { createExecutor } from "@/lib/server/runs/executor";
import { readSettings } from "@/lib/server/base/settings";
import { loadFlow } from "../load-flow";
import { assertRunnable } from "../validate";

const info = {
  runId: "run",
  flowId: "flow",
  version: null,
  environment: "test",
  startedAt: "2024-01-01T00:00:00.000Z",
  user: { id: null, email: null, name: null, role: "owner", projectId: "project" },
};

/** Gives `run(flow, options)`, on real runners that are stopped after the file's tests. Loopback servers can be reached. */
export function flowRunner(environment = {}) {
  const executor = createExecutor(readSettings({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1", ...environment }));
  afterAll(() => executor.close());
  return (file, options = {}) => {
    const flow = loadFlow(file);
    assertRunnable(flow, options);
    return executor.run({ flow, ...options, info: { ...info, ...options.info } });
  };
}
