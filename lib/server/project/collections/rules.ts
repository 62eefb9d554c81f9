import type { CollectionRules, Role, RuleAction } from "@/lib/sdk";
import { DEFAULT_RULES } from "@/lib/sdk/collections";

/** A caller of the API, or the identity that a run acts as. */
export interface Who {
  projectId: string;
  role: Role;
  userId: string | null;
}

/** The records that someone may act on: all, none, or those that one person created. */
export type Permit = "all" | "none" | { createdBy: string };

/** The one function that decides, for the API and for scripts. */
export function permitOf(rules: CollectionRules, { role, userId }: Who, action: RuleAction): Permit {
  if (role === "owner") return "all";
  const scope = rules[role]?.[action] ?? DEFAULT_RULES[role][action];
  if (scope !== "own") return scope;
  // Whatever one creates is one's own.
  if (action === "create") return "all";
  // Callers who are nobody in particular must not share each other's records.
  return userId === null ? "none" : { createdBy: userId };
}

export const covers = (permit: Permit, { createdBy }: { createdBy: string | null }): boolean =>
  typeof permit === "object" ? permit.createdBy === createdBy : permit === "all";
