import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { DEFAULT_SCRIPT_QUOTA_MS, type Host, type SavedScript } from "@/lib/host";
import { contextEntryOf, type Described } from "@/lib/flow/connection-types";
import type { RunUser } from "@/lib/flow/run-info";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import type { Improvisation } from "@/lib/flow/readings";
import type { Recording } from "@/lib/flow/schema";
import { StepError, stepError } from "@/lib/flow/step-error";
import { createPlayer } from "@/lib/recording/player";
import { secretByName } from "@/lib/steps/http/request";
import { createPreviewFiles } from "./files";
import { needsServer } from "./needs-server";

const refuse = (deed: string) => Promise.reject(new StepError(needsServer(deed)));

/** What the editor has already read of the project. */
export interface KnownProject {
  scriptQuotaMs?: number;
  /** Whoever is looking, as a run that they started would see them. */
  user?: RunUser;
  scripts?: readonly (SavedScript & { id: string })[];
  connections?: readonly Described[];
}

function knownProject({ scripts, connections }: KnownProject): Pick<Host["project"], "savedScript" | "connections"> {
  const absent = (what: string) => Promise.reject(stepError("config", `This project has no ${what}.`));
  return {
    async savedScript(id) {
      if (!scripts) return refuse("runs a saved script");
      return scripts.find((script) => script.id === id) ?? absent(`saved script with the id "${id}"`);
    },
    async connections(names) {
      if (!connections && names.length > 0) return refuse("reads the flow's connections");
      const found = names.map(async (name) =>
        contextEntryOf(connections?.find((one) => one.name === name) ?? (await absent(`connection "${name}"`))),
      );
      return Promise.all(found);
    },
  };
}

/** A world with nothing in it but scripts and what a run recorded, so that a preview has no side effect and asks nothing of the server. */
export const createPreviewHost = (
  runScript: Host["runScript"],
  known: KnownProject = {},
  recording: Recording = {},
  improvisation: Improvisation = { atMs: 0, seed: "" },
): Host => ({
  // Another call's answer would be a result that the server might not give.
  ...createPlayer(recording, { isLenient: false, unrecorded: needsServer, improvisation }),
  digest: (text) => bytesToHex(sha256(utf8ToBytes(text))),
  limits: DEFAULT_SIZE_LIMITS,
  project: {
    scriptQuotaMs: known.scriptQuotaMs ?? DEFAULT_SCRIPT_QUOTA_MS,
    secret: async (name) => secretByName(name),
    ...knownProject(known),
  },
  files: createPreviewFiles(),
  runScript,
  respond: () => true,
  publicEnv: async (names) => (names.length === 0 ? {} : refuse("reads the server's public variables")),
});
