import { useQuery } from "@tanstack/react-query";
import { infoQuery } from "@/components/account/api";
import type { Collection, CollectionRecord, CollectionRules, RuleAction, RuleRole, RuleScope } from "@/lib/sdk";
import { DEFAULT_RULES } from "@/lib/sdk/collections";

export const ruleOf = (rules: CollectionRules, role: RuleRole, action: RuleAction): RuleScope =>
  rules[role]?.[action] ?? DEFAULT_RULES[role][action];

/** What the rules give this person. It only shapes the page: the server decides. */
export function useRights({ rules }: Pick<Collection, "rules">) {
  const { role = "public", userId = null } = useQuery(infoQuery).data?.actor ?? {};
  const scope = (action: RuleAction) => (role === "owner" ? "all" : ruleOf(rules, role, action));
  return {
    scope,
    /** Without a record: whether it holds for any. */
    may: (action: RuleAction, record?: CollectionRecord) =>
      scope(action) === "own" ? !record || (userId !== null && record.createdBy === userId) : scope(action) === "all",
  };
}
