import { confirm, toastError } from "@/components/ui";
import type { Use } from "@/lib/sdk";
import { KINDS, useRefresh, type ResourceKind } from "./kinds";
import { namesOfUses } from "./uses";

const ALSO_LOST: Partial<Record<ResourceKind, string>> = { collections: "Its records are deleted with it. " };

function consequences(uses: Use[]): string {
  const [keeping, losing] = [uses.filter(({ keepsCopy }) => keepsCopy), uses.filter(({ keepsCopy }) => !keepsCopy)];
  const kept = `What is published of ${namesOfUses(keeping)} goes on running its own copy, until you unpublish it or publish a draft that does without. `;
  const lost = `It is used by ${namesOfUses(losing)}, which may fail without it. `;
  return (losing.length > 0 ? lost : "") + (keeping.length > 0 ? kept : "");
}

/** Asks first, naming what uses the resource. Resolves to whether it was deleted. */
export function useDelete(kind: ResourceKind) {
  const refresh = useRefresh();
  const { calls } = KINDS[kind];
  return async ({ id, name }: { id: string; name: string }): Promise<boolean> => {
    try {
      const uses = await calls.usedBy(id);
      const force = uses.length > 0;
      const users = consequences(uses);
      const description = `${users}${ALSO_LOST[kind] ?? ""}This cannot be undone.`;
      const action = force ? "Delete anyway" : "Delete";
      if (!(await confirm({ title: `Delete ${name}?`, description, action, danger: true }))) return false;
      await calls.delete(id, { force });
      void refresh();
      return true;
    } catch (error) {
      toastError(`Could not delete ${name}`, error);
      return false;
    }
  };
}
