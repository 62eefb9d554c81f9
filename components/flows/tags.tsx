import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { FormDialog } from "@/components/resources/form-dialog";
import { TagInput } from "@/components/ui";
import type { FlowSummary } from "@/lib/sdk";
import { tagSchema } from "@/lib/sdk/flows";

/** The project's tags, by name, each with the number of its flows. */
export const useTags = () =>
  useQuery({ queryKey: ["flows", "tags"], queryFn: ({ signal }) => api.flows.tags({ signal }) }).data ?? [];

export function TagsDialog({ flow, onClose }: { flow: FlowSummary; onClose(): void }) {
  const client = useQueryClient();
  const [tags, setTags] = useState(flow.tags);
  const known = useTags().map(({ name }) => name);
  async function save() {
    await api.flows.setTags(flow.id, tags);
    await client.invalidateQueries({ queryKey: ["flows"] });
  }
  return (
    <FormDialog
      title={`Tags of ${flow.name}`}
      action="Save"
      isChanged={tags.join() !== flow.tags.join()}
      onSubmit={save}
      onClose={onClose}
    >
      <Setting label="Tags" help="One word each, such as billing or team/support. Enter adds it.">
        <TagInput
          value={tags}
          suggestions={known}
          onChange={(next) => setTags([...new Set(next.map((tag) => tagSchema.parse(tag)))])}
          validate={(tag) => tagSchema.safeParse(tag).error?.issues[0]?.message}
        />
      </Setting>
    </FormDialog>
  );
}
