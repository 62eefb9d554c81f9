import { useState } from "react";
import { useHasRole } from "@/components/account/use-role";
import { FormDialog } from "@/components/resources/form-dialog";
import { useRefresh } from "@/components/resources/kinds";
import { useForm } from "@/components/resources/use-form";
import { cn, Notice, Select } from "@/components/ui";
import type { Collection, RuleAction, RuleRole } from "@/lib/sdk";
import { RULE_ACTIONS, RULE_ROLES } from "@/lib/sdk/collections";
import { changeCollection } from "./merge";
import { ruleOf } from "./rights";

const SCOPES = [
  { value: "all", label: "All", description: "Every record" },
  { value: "own", label: "Own", description: "The records that the same person made" },
  { value: "none", label: "None" },
] as const;

// A new record is always its maker's own.
const CREATING = [
  { value: "all", label: "Yes" },
  { value: "none", label: "No" },
] as const;

export function RulesDialog({ collection, onClose }: { collection: Collection; onClose(): void }) {
  const [first] = useState(collection.rules);
  const { values: rules, set, isChanged } = useForm(first);
  const mayChange = useHasRole("owner");
  const refresh = useRefresh();

  /** Only the rules that were changed here, so that a right which another owner took away meanwhile does not come back. */
  function changesTo(now: Collection) {
    const next = structuredClone(now.rules);
    for (const role of RULE_ROLES)
      for (const action of RULE_ACTIONS) {
        const scope = ruleOf(rules, role, action);
        if (scope !== ruleOf(first, role, action)) next[role] = { ...next[role], [action]: scope };
      }
    return { rules: next };
  }

  function cell(role: RuleRole, action: RuleAction) {
    const scope = ruleOf(rules, role, action);
    return (
      <Select
        label={`${role} may ${action}`}
        options={action === "create" ? CREATING : SCOPES}
        value={action === "create" && scope === "own" ? "all" : scope}
        className={cn("max-md:[&_svg]:hidden", scope === "none" && "text-faint")}
        onChange={(next) => set({ [role]: { ...rules[role], [action]: next } })}
      />
    );
  }

  const isPublic = RULE_ACTIONS.some((action) => ruleOf(rules, "public", action) !== "none");
  return (
    <FormDialog
      title={`Rules of ${collection.name}`}
      description={`They hold on this page, over the API and in scripts. ${mayChange ? "Owners may do everything." : "Only an owner can change them."}`}
      action={mayChange ? "Save" : undefined}
      onSubmit={() => changeCollection(collection.id, changesTo).then(refresh)}
      {...{ isChanged, onClose }}
    >
      <table aria-label="Rules" className="-m-1.5 w-full grow table-fixed border-separate border-spacing-1.5 text-left">
        <thead className="text-xs text-faint capitalize *:*:font-medium">
          <tr>
            <th className="w-12 md:w-18">Role</th>
            {RULE_ACTIONS.map((action) => (
              <th key={action}>{action}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {RULE_ROLES.map((role) => (
            <tr key={role}>
              <th scope="row" className="font-medium capitalize">
                {role}
              </th>
              {RULE_ACTIONS.map((action) => (
                <td key={action}>{cell(role, action)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Notice tone={isPublic ? "warning" : "neutral"} className="basis-full">
        Public is not a login. It is what a flow gets when it runs as public, such as one behind an open webhook.
      </Notice>
    </FormDialog>
  );
}
