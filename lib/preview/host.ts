import { DEFAULT_SCRIPT_QUOTA_MS, type Host } from "@/lib/engine/host";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { StepError } from "@/lib/flow/step-error";
import { needsServer } from "./needs-server";

const refuse = (deed: string) => Promise.reject(new StepError(needsServer(deed)));

/** A world with nothing in it but scripts, so that a preview has no side effect and asks nothing of the server. */
export const createPreviewHost = (runScript: Host["runScript"]): Host => ({
  limits: DEFAULT_SIZE_LIMITS,
  project: {
    scriptQuotaMs: DEFAULT_SCRIPT_QUOTA_MS,
    savedScript: () => refuse("runs a saved script"),
    secret: (name) => refuse(`uses the secret "${name}"`),
    connections: async (names) => (names.length === 0 ? [] : refuse("reads the flow's connections")),
  },
  runScript,
  http: () => refuse("makes an HTTP request"),
  respond: () => true,
  publicEnv: async (names) => (names.length === 0 ? {} : refuse("reads the server's public variables")),
});
