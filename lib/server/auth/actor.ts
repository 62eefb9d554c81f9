import type { RunUser } from "@/lib/engine/options";
import { roleIncludes, type Role } from "@/lib/sdk/common";

export const DEFAULT_PROJECT_ID = "default";

/** Who is calling. Everything that a handler reads or writes is confined to `projectId`. */
export interface Actor {
  projectId: string;
  role: Role;
  /** `null` for a token or a local caller, who is no particular person. */
  userId: string | null;
}

export const hasRole = ({ role }: Actor, needed: Role): boolean => roleIncludes(role, needed);

export const runUserOf = ({ projectId, role, userId }: Actor): RunUser => ({
  id: userId,
  email: null,
  name: null,
  role,
  projectId,
});
