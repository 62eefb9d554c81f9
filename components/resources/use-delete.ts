import { confirm, toastError } from "@/components/ui";
import { KINDS, useRefresh, type ResourceKind } from "./kinds";

const LISTED = 8;
const inWords = new Intl.ListFormat("en-GB");

const ALSO_LOST: Partial<Record<ResourceKind, string>> = { collections: "Its records are deleted with it. " };

/** Asks first, naming what uses the resource. Resolves to whether it was deleted. */
export function useDelete(kind: ResourceKind) {
  const refresh = useRefresh();
  const { calls } = KINDS[kind];
  return async ({ id, name }: { id: string; name: string }): Promise<boolean> => {
    try {
      const uses = (await calls.usedBy(id)).map((use) => `the ${use.kind} ${use.name}`);
      const force = uses.length > 0;
      const named = uses.length > LISTED ? [...uses.slice(0, LISTED), `${uses.length - LISTED} more`] : uses;
      const users = force ? `It is used by ${inWords.format(named)}, which may fail without it. ` : "";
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
