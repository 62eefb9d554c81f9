import type { Json } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import type { Grants, ScriptResult } from "@/lib/script/job";
import type { Egress } from "./egress";
import { CallLog } from "./call-log";
import type { Capability, Session } from "./capability";
import { fetchCapability } from "./fetch";
import { socketCapability } from "./sockets";

export const networkCapabilities = (egress: Egress): Capability[] => [
  fetchCapability(egress),
  socketCapability(egress),
];

export type BridgeCall = (method: string, args: Json) => Promise<Json>;

/** Runs a script with a bridge to the capabilities. It adds what the calls counted to the result, and releases all that they opened. */
export async function withBridge(
  grants: Grants,
  capabilities: Capability[],
  run: (call: BridgeCall) => Promise<ScriptResult>,
): Promise<ScriptResult> {
  const counts: Session["counts"] = { fetchCount: 0, dbQueryCount: 0 };
  const warnings = new Set<string>();
  let ended: AbortController | undefined;
  let hasEnded = false;
  let log: CallLog | undefined;
  // Most scripts make no call, and pay nothing.
  const methods = lazy(() => {
    ended = new AbortController();
    const session: Session = { grants, counts, warn: (text) => void warnings.add(text), signal: ended.signal };
    return new Map(capabilities.flatMap((capability) => Object.entries(capability(session))));
  });
  try {
    const result = await run(async (name, args) => {
      const handle = hasEnded ? undefined : methods().get(name);
      if (!handle) throw new Error(`"${name.slice(0, 50)}" is not available to this script.`);
      return (log ??= new CallLog()).record(name, args, () => handle(args));
    });
    return {
      ...result,
      calls: log?.snapshot(),
      stats: { ...result.stats, ...counts, fetchCount: result.stats.fetchCount + counts.fetchCount },
      warnings: [...result.warnings, ...warnings, ...(result.error && log ? log.failedRequest() : [])],
    };
  } finally {
    hasEnded = true;
    ended?.abort();
  }
}
