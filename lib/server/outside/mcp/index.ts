import type { ConnectionApi } from "../../project/resources/connection-api";
import { createRunSecrets } from "../credentials/run-secrets";
import type { Vault } from "../credentials/vault";
import type { World } from "../performer";

export type Wire = Pick<World, "http" | "stream">;

/** One run's sessions with MCP servers. Some servers keep state between a session's calls. */
export function createMcpSessions(wire: Wire, signal?: AbortSignal) {
  const sessions = new Map<string, Promise<ConnectionApi & { close(): Promise<void> }>>();
  return {
    apiOf(name: string): Promise<ConnectionApi> {
      const held = sessions.get(name);
      if (held) return held;
      const forget = () => void (sessions.get(name) === opening && sessions.delete(name));
      const opening = import("./session").then(({ openSession }) => openSession(name, wire, forget, signal));
      sessions.set(name, opening);
      opening.catch(forget);
      return opening;
    },
    /** Nothing waits for the goodbye. */
    close(): void {
      for (const session of sessions.values()) session.then((one) => one.close()).catch(() => {});
    },
  };
}

/** For its list of tools. */
export function readMcpApi(vault: Vault, projectId: string, name: string): Promise<ConnectionApi> {
  const sessions = createMcpSessions(createRunSecrets(vault, projectId, vault.egress, vault.egress.limits));
  return sessions.apiOf(name).finally(sessions.close);
}
