import type { RunUser } from "@/lib/flow/run-info";
import { roleIncludes, type Role } from "@/lib/sdk/common";

export { DEFAULT_PROJECT_ID } from "@/lib/sdk/access";

/** Who is calling. Everything that a handler reads or writes is confined to `projectId`. */
export interface Actor {
  projectId: string;
  role: Role;
  /** The person, or a token's maker. `null` for the operator's token and those that it made. */
  userId: string | null;
  /** Set when the caller sent an API token. `role` is the one that the token was made with. */
  token?: { id: string; role: Role };
}

export const hasRole = ({ role }: Actor, needed: Role): boolean => roleIncludes(role, needed);

export const lowerRole = <Of extends Role>(one: Of, other: Of): Of => (roleIncludes(one, other) ? other : one);

/** The identity of a run that no particular person is behind. */
export const runUserOf = ({ projectId, role }: Actor): RunUser => ({
  id: null,
  email: null,
  name: null,
  role,
  projectId,
});
