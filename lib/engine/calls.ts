// The one way out of a run. Whichever host answers, a call is checked and recorded here.
import type { Caller, CallRequest } from "@/lib/actions/call";
import type { Action, Payload } from "@/lib/actions/define-action";
import { assertGranted } from "@/lib/actions/grants";
import { Refusal } from "@/lib/actions/network-access";
import { formatPath, type Path } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { stepError } from "@/lib/flow/step-error";
import type { Host } from "@/lib/host";
import { describeInput } from "@/lib/recording/describe";
import type { Recorder } from "@/lib/recording/recorder";
import type { StepReport } from "@/lib/steps/define-step";

export interface Outlet {
  host: Host;
  recorder: Recorder;
  report: StepReport;
}

function parseInput({ input: schema }: Action, input: Payload): unknown {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => `${formatPath(path as Path) || "arguments"}: ${message}`);
  throw stepError("config", faults.join("; "));
}

export async function makeCall(
  { host, recorder, report }: Outlet,
  caller: Caller,
  action: Action,
  given: Payload,
  { withSecrets = given, signal = caller.signal }: { withSecrets?: Payload; signal?: AbortSignal } = {},
): Promise<Payload> {
  signal.throwIfAborted();
  if (action.counts) caller.stats[action.counts]++;
  const described = lazy(() => describeInput(action, given, host.digest));
  const request: CallRequest = { action, input: undefined, withSecrets: undefined, described, signal };
  const calls = (report.calls ??= []);
  function asAnswer(error: unknown): Payload {
    if (error instanceof Refusal && action.refused) return action.refused(error.message);
    throw error;
  }
  try {
    request.input = parseInput(action, given);
    request.withSecrets = withSecrets === given ? request.input : parseInput(action, withSecrets);
    assertGranted(caller.reach, action.touches(request.withSecrets));
  } catch (error) {
    return recorder.record(calls, caller, { ...request, refused: true }, async () => asAnswer(error));
  }
  return recorder.record(calls, caller, request, () => host.call(caller, request).catch(asAnswer));
}
