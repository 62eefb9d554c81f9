import { useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { draftStorage } from "@/components/account/draft-storage";
import { useHasRole } from "@/components/account/use-role";
import { Button, confirm, Notice, toastError } from "@/components/ui";
import { findDrafts, type DraftFormat } from "@/lib/editor/save/local-drafts";
import { ApiError } from "@/lib/sdk";
import { DISCARD } from "./form-dialog";

interface LeftDraftsProps<Value> {
  format: DraftFormat<Value>;
  /** Only the drafts of this one. */
  id?: string;
  read(id: string): Promise<unknown>;
  /** Gives the new one's address. */
  create(value: Value): Promise<string>;
}

const isGone = (error: unknown) => error instanceof ApiError && error.status === 404;

/** Offers the unsaved edits to flows or scripts that have been deleted, which no page would bring back. */
export function LeftDrafts<Value extends { name: string }>({ format, id, read, create }: LeftDraftsProps<Value>) {
  const router = useRouter();
  const { data: left = [], refetch } = useQuery({
    queryKey: ["left-drafts", format.kind, id],
    async queryFn() {
      const found = findDrafts(draftStorage, format, id);
      const gone = await Promise.all(found.map((one) => read(one.id).then(() => false, isGone)));
      return found.filter((_one, at) => gone[at]);
    },
    enabled: useHasRole("editor"),
    gcTime: 0,
  });
  const keep = useMutation({
    async mutationFn({ key, draft: { value } }: (typeof left)[number]) {
      const href = await create({ ...value, name: value.name.trim() || "Untitled" });
      draftStorage.removeItem(key);
      router.push(href);
    },
    onError: (error) => toastError(`Could not make the ${format.kind}`, error),
  });

  async function discard(key: string) {
    if (!(await confirm(DISCARD))) return;
    draftStorage.removeItem(key);
    await refetch();
  }

  return left.map((one) => (
    <Notice
      key={one.key}
      tone="warning"
      className="shrink-0 rounded-none border-b px-5 py-1"
      action={
        <>
          <Button size="sm" loading={keep.isPending && keep.variables === one} onClick={() => keep.mutate(one)}>
            Save as a new {format.kind}
          </Button>
          <Button size="sm" onClick={() => discard(one.key)}>
            Discard
          </Button>
        </>
      }
    >
      “{one.draft.value.name.trim() || "Untitled"}” was deleted while this browser held your unsaved edits.
    </Notice>
  ));
}
