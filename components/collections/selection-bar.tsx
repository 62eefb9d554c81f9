import { useMutation } from "@tanstack/react-query";
import { Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { useHasRole } from "@/components/account/use-role";
import { useRefresh } from "@/components/resources/kinds";
import { api } from "@/components/account/api";
import { Button, confirm, formatCount, plural, toastError } from "@/components/ui";
import { ApiError, type Collection } from "@/lib/sdk";
import { useRights } from "./rights";
import { RunDialog } from "./run-dialog";

interface SelectionBarProps {
  collection: Collection;
  ids: string[];
  onUnselect(ids: string[]): void;
}

const unlessGone = (error: unknown) => (error instanceof ApiError && error.status === 404) || Promise.reject(error);

/** What can be done with the selected records. */
export function SelectionBar({ collection, ids, onUnselect }: SelectionBarProps) {
  const [isChoosing, setChoosing] = useState(false);
  const mayRun = useHasRole("editor");
  const { may } = useRights(collection);
  const refresh = useRefresh();

  const deletion = useMutation({
    async mutationFn() {
      const deleted: string[] = [];
      try {
        for (const id of ids) {
          await api.records.delete(collection.name, id).catch(unlessGone);
          deleted.push(id);
        }
      } catch (error) {
        toastError(`Deleted ${formatCount(deleted.length)} of ${plural(ids.length, "record")}`, error);
      }
      await refresh();
      onUnselect(deleted);
    },
  });

  async function askToDelete() {
    const title = `Delete ${plural(ids.length, "record")}?`;
    if (await confirm({ title, description: "This cannot be undone.", action: "Delete", danger: true }))
      deletion.mutate();
  }

  return (
    <div role="group" aria-label="Selection" className="ml-auto flex items-center gap-2">
      <span role="status" className="text-xs text-muted">
        {formatCount(ids.length)} selected
      </span>
      <Button variant="ghost" onClick={() => onUnselect(ids)}>
        Clear
      </Button>
      {may("delete") && (
        <Button icon={<Trash2 />} loading={deletion.isPending} onClick={askToDelete}>
          Delete
        </Button>
      )}
      {mayRun && (
        <Button icon={<Play />} onClick={() => setChoosing(true)}>
          Run a flow
        </Button>
      )}
      {isChoosing && <RunDialog {...{ collection, ids }} onClose={() => setChoosing(false)} />}
    </div>
  );
}
