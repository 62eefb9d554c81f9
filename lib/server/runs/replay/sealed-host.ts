import { createHash } from "node:crypto";
import { Halt } from "@/lib/actions/call";
import type { FlowTest, Recording } from "@/lib/flow/schema";
import { failure } from "@/lib/flow/step-error";
import type { Host } from "@/lib/host";
import { createFileMemory, playedFiles } from "@/lib/host/played-files";
import { createPlayer, type PlayerOptions } from "@/lib/recording/player";
import { RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { secretByName } from "@/lib/steps/http/request";
import type { Sealed } from "../executor";

/** The engine ends a run on this reason, whatever the step's error handling says. */
const unrecorded = (deed: string) => failure("needs-server", `It ${deed}, and no result of that was recorded.`);

function memoryWith(files: FlowTest["files"] = {}) {
  const memory = createFileMemory();
  for (const [id, base64] of Object.entries(files)) memory.set(id, Buffer.from(base64, "base64"));
  return memory;
}

/** A host whose scripts really run, and whose world outside is what a run recorded. */
export const createSealedHost = (
  sealed: Sealed,
  recording: Recording,
  { files, ...options }: Pick<PlayerOptions, "onCall" | "improvisation"> & Pick<FlowTest, "files">,
): Host => ({
  ...sealed,
  ...createPlayer(recording, { isLenient: true, unrecorded, ...options }),
  project: { ...sealed.project, secret: async (name) => secretByName(name) },
  files: playedFiles({
    stored: sealed.storedFiles,
    written: memoryWith(files),
    digest: (bytes) => createHash("sha256").update(bytes).digest("hex"),
    unplayable: unrecorded,
  }),
  respond: () => true,
  async runScript(job, signal, bridge) {
    if (RUNTIME_DEFINITIONS[job.runtime].isMachine) throw new Halt(unrecorded(`runs on ${job.runtime}`));
    const halted = new AbortController();
    return sealed.runScript(job, AbortSignal.any([signal, halted.signal]), (action, input) =>
      bridge(action, input).catch((error: unknown) => {
        if (!(error instanceof Halt)) throw error;
        halted.abort(error);
        return new Promise<never>(() => {});
      }),
    );
  },
});
