import type { Host } from "@/lib/host";
import { valueAt, type Json } from "@/lib/flow/json";
import { formatBytes } from "@/lib/flow/limits";
import { MAX_RECORDED_BYTES, placeId, type Call } from "@/lib/flow/record";
import type { Exchange } from "@/lib/flow/schema";
import { stepError } from "@/lib/flow/step-error";
import type { Grants, ScriptJob, ScriptResult } from "@/lib/script/job";
import { refusalResponse } from "@/lib/script/network";
import { RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { secretByName } from "@/lib/steps/http/request";
import { CallLog, UNRECORDED_METHOD } from "../../outside/call-log";
import { grantedCollection } from "../../outside/collections";
import { assertAccess, Refusal } from "@/lib/actions/network-access";
import { portOfUrl } from "@/lib/actions/host-patterns";
import { describeArgs } from "../../outside/describe";
import { createPlayer } from "./player";
import type { Sealed } from "../executor";

/** The engine ends a run on this reason, whatever the step's error handling says. */
const unrecorded = (deed: string) => stepError("needs-server", `It ${deed}, and no result of that was recorded.`);

function deedOf(method: string, args: Json): string {
  const [verb, url] = [valueAt(args, ["method"]), valueAt(args, ["url"])];
  return typeof url === "string" ? `requests ${[verb, url].filter(Boolean).join(" ")}` : `calls ${method}`;
}

/** The answer that a request gets when the step, as it is now, may not make it. */
function refusalOf({ network }: Grants, method: string, args: Json): Json | undefined {
  const address = valueAt(args, ["url"]);
  if (method !== "fetch" || typeof address !== "string" || !URL.canParse(address)) return undefined;
  try {
    const url = new URL(address);
    return void assertAccess(network, url.hostname, portOfUrl(url));
  } catch (error) {
    if (error instanceof Refusal) return refusalResponse(address, error.message);
    throw error;
  }
}

const NEVER = () => new Promise<never>(() => {});

/** A host whose scripts really run, and whose world outside is what a run recorded. `exchanges` is by `placeId`. */
export function createSealedHost(sealed: Sealed, exchanges: ReadonlyMap<string, Exchange>): Host {
  // A step's retries go on from where its last try left off.
  const players = new Map<string, ReturnType<typeof createPlayer>>();
  function recordedCall({ stepKey, passes }: ScriptJob, method: string, args: Json): Call | undefined {
    const place = placeId(stepKey, passes);
    if (!players.has(place)) players.set(place, createPlayer(exchanges.get(place)?.calls ?? []));
    const call = players.get(place)?.(method, describeArgs(method, args));
    return call ?? exchanges.get(place)?.calls?.find(({ tooLarge }) => tooLarge);
  }

  async function runScript(job: ScriptJob, signal: AbortSignal): Promise<ScriptResult> {
    if (RUNTIME_DEFINITIONS[job.runtime].isMachine) throw unrecorded(`runs on ${job.runtime}`);
    const stopped = new AbortController();
    const log = new CallLog();
    function answer(method: string, args: Json): Json | Promise<Json> {
      if (method === UNRECORDED_METHOD) return null;
      const call = recordedCall(job, method, args);
      if (method.startsWith("collections.")) grantedCollection(job.grants, args);
      const refusal = refusalOf(job.grants, method, args);
      if (refusal) return refusal;
      if (call?.error !== undefined) throw new Error(call.error);
      if (call?.result !== undefined) return call.result;
      // The script is stopped, and not told: it could catch an error and go on to a result that it would never give.
      if (!call) stopped.abort(unrecorded(deedOf(method, args)));
      else if (call.tooLarge) {
        const limit = formatBytes(MAX_RECORDED_BYTES);
        stopped.abort(
          stepError("needs-server", `It ${deedOf(method, args)}, which was past the ${limit} that a run records.`),
        );
      }
      return NEVER();
    }
    const result = await sealed.runScript(job, AbortSignal.any([signal, stopped.signal]), (method, args) =>
      log.record(method, args, () => answer(method, args)),
    );
    return log.calls.length > 0 ? { ...result, calls: log.snapshot() } : result;
  }

  return {
    limits: sealed.limits,
    publicEnv: sealed.publicEnv,
    project: { ...sealed.project, secret: async (name) => secretByName(name) },
    runScript,
    http: ({ method, url }) => Promise.reject(unrecorded(`requests ${method} ${url}`)),
    respond: () => true,
  };
}
