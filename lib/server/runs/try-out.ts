import { v7 as newRunId } from "uuid";
import { assertRunnable } from "@/lib/engine/validate";
import { fileIdsIn } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";
import type { StepStats } from "@/lib/flow/record";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError, type ScriptTest } from "@/lib/sdk";
import type { Actor } from "../base/actor";
import { everyRecordOf } from "../outside/tools";
import type { Access } from "../project/auth/access";
import type { ToolFlow } from "../project/resources/library";
import type { Executor } from "./executor";
import type { RunService } from "./run-service";
import type { Shown } from "./shown";
import { showFailure } from "./shown/filters";

interface Parts {
  access: Access;
  executor: Executor;
  runs: RunService;
  shown: Shown;
}

/** Runs a saved script or a tool once, as the caller. It leaves no run in the history. */
export async function tryOut(
  { access, executor, runs, shown }: Parts,
  actor: Actor,
  flow: ToolFlow,
  input: Json,
): Promise<ScriptTest> {
  assertRunnable(flow);
  runs.assertHasRoom(actor.projectId);
  const user = access.userOf(actor);
  const startedAt = new Date().toISOString();
  const info = { runId: newRunId(), flowId: null, version: null, environment: "test" as const, startedAt, user };
  const fault = flow.offer && (await executor.faultAgainst(flow.offer.parameters, input, { info }).catch(messageOf));
  if (fault) throw new ApiError(400, "BAD_REQUEST", `The tool was not run: its arguments are not valid. ${fault}`);
  const toolName = flow.name;
  const { output, error, steps } = await executor.run({
    flow,
    ctx: { input },
    givenFiles: fileIdsIn(input),
    info,
    toolName,
  });
  const records = everyRecordOf(steps);
  const total = (name: keyof StepStats, among = records) => among.reduce((sum, { stats }) => sum + stats[name], 0);
  const masks = await shown.masks(actor);
  return {
    output: masks.value(output),
    logs: records.flatMap(({ logs }) => logs.map(({ text }) => masks.message(text))),
    warnings: records.flatMap(({ warnings }) => warnings.map(masks.message)),
    stats: {
      cpuTimeMs: total("cpuTimeMs"),
      // A loop's time includes that of its passes.
      wallTimeMs: total("wallTimeMs", Object.values(steps)),
      fetchCount: total("fetchCount"),
      dbQueryCount: total("dbQueryCount"),
    },
    error: showFailure(error, masks),
  };
}
