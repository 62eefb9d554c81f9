import { keepPreviousData, useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useState, type FormEvent } from "react";
import { api } from "@/components/account/api";
import { useHasRole } from "@/components/account/use-role";
import { useEditorState } from "@/components/editor/editor-context";
import { Setting } from "@/components/fields/setting";
import { Button, confirm, IconButton, Input, SearchInput, Textarea } from "@/components/ui";
import type { Json } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import type { StoredValue } from "@/lib/sdk";

const PAGE_SIZE = 20;

/** Plain text needs no quotes, but what opens as JSON must be JSON. */
function readValue(typed: string): Json {
  try {
    return parseJson(typed);
  } catch (error) {
    if (/^\s*[[{"]/.test(typed)) throw error;
    return typed.trim();
  }
}

/** With no `stored` it adds a key. What is typed is saved only if no run has changed the value since typing began. */
function ValueRow({ flowId, stored, onDone }: { flowId: string; stored?: StoredValue; onDone?(): void }) {
  const client = useQueryClient();
  const [key, setKey] = useState(stored?.key ?? "");
  const [edit, setEdit] = useState<{ typed: string; from: Json }>();
  const current = stored?.value ?? null;
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (typed: string) =>
      api.flows.setStored(flowId, {
        key: stored?.key ?? key.trim(),
        value: readValue(typed),
        expected: edit ? edit.from : current,
      }),
    async onSettled(saved) {
      await client.invalidateQueries({ queryKey: ["store", flowId] });
      if (!saved) return;
      setEdit(undefined);
      onDone?.();
    },
  });

  function save(event: FormEvent) {
    event.preventDefault();
    if (edit) mutate(edit.typed);
  }
  async function remove() {
    if (!stored) return onDone?.();
    const description = "The next run finds no value there. This cannot be undone.";
    if (await confirm({ title: `Delete "${key}"?`, description, action: "Delete", danger: true })) mutate("null");
  }

  return (
    <form
      aria-label={stored ? `Stored ${key}` : "New value"}
      onSubmit={save}
      className="flex flex-wrap items-start gap-1"
    >
      <Input
        mono
        aria-label="Key"
        placeholder="Key"
        className="w-36 shrink-0"
        readOnly={Boolean(stored)}
        autoFocus={!stored}
        value={key}
        onChange={({ target }) => setKey(target.value)}
      />
      <Textarea
        mono
        rows={1}
        aria-label="Value"
        placeholder="JSON, or plain text"
        className="max-h-40 min-h-7 min-w-0 flex-1 resize-none py-1.25"
        value={edit?.typed ?? (stored ? stringifyJson(current) : "")}
        onChange={({ target }) => setEdit({ typed: target.value, from: edit ? edit.from : current })}
      />
      {edit && stored && (
        <Button variant="ghost" onClick={() => setEdit(undefined)}>
          Undo
        </Button>
      )}
      {edit && (
        <Button type="submit" variant="primary" loading={isPending}>
          Save
        </Button>
      )}
      <IconButton label={stored ? `Delete ${key}` : "Discard"} icon={<X />} onClick={remove} />
      {error && (
        <p role="alert" className="basis-full text-xs text-danger">
          {error.message}
        </p>
      )}
    </form>
  );
}

export function StoredValues() {
  const flowId = useEditorState((state) => state.flowId);
  const mayRead = useHasRole("editor");
  const [prefix, setPrefix] = useState("");
  const [isAdding, setAdding] = useState(false);
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["store", flowId, prefix],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.flows.store(flowId, { prefix, cursor, limit: PAGE_SIZE }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
    staleTime: 0,
    enabled: mayRead,
  });
  if (!mayRead) return null;
  const values = data?.pages.flatMap((page) => page.data) ?? [];

  return (
    <Setting
      label="Store"
      help="What scripts keep between runs with store.set. These are the live values: a saved change counts at once."
      group
    >
      {(prefix || hasNextPage || values.length > PAGE_SIZE) && (
        <SearchInput label="Keys that begin with" value={prefix} onChange={setPrefix} />
      )}
      {error && <p className="text-xs text-danger">The store could not be read. {error.message}</p>}
      {values.map((stored) => (
        <ValueRow key={stored.key} flowId={flowId} stored={stored} />
      ))}
      {isAdding && <ValueRow flowId={flowId} onDone={() => setAdding(false)} />}
      <div className="flex gap-1">
        <Button size="sm" icon={<Plus />} onClick={() => setAdding(true)}>
          Add a value
        </Button>
        {hasNextPage && (
          <Button size="sm" variant="ghost" onClick={() => fetchNextPage()}>
            Show more
          </Button>
        )}
      </div>
    </Setting>
  );
}
