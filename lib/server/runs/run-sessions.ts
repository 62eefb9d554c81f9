import type { RunInfo } from "@/lib/flow/run-info";
import { digest } from "../base/digest";
import type { Database } from "../db";
import type { World } from "../outside/performer";

/** A person's test runs have sessions of their own, so they neither read nor change a visitor's. */
export const runSessions =
  (db: Database, { flowId, user }: RunInfo, isTest: boolean, toolName?: string): World["session"] =>
  (key, value) => {
    const { projectId } = user;
    const session = digest(JSON.stringify([projectId, flowId, isTest && user.id, toolName, key, value]));
    return {
      read: () => db.memories.read(session),
      add: (callKey, memory) => db.memories.add({ id: digest(session + callKey), session, projectId, flowId }, memory),
    };
  };
