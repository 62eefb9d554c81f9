"use client";

import { useQuery } from "@tanstack/react-query";
import { Copy, Ellipsis, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useStore } from "zustand";
import { useHasRole, useRole } from "@/components/account/use-role";
import { LanguagePickers } from "@/components/inspector/language-pickers";
import { Crumbs } from "@/components/resources/crumbs";
import { useDelete } from "@/components/resources/use-delete";
import { api } from "@/components/account/api";
import { NotOpen } from "@/components/shell/not-open";
import { PageHeader } from "@/components/shell/page-header";
import { Badge, IconButton, Menu, MenuItem, MenuSeparator } from "@/components/ui";
import type { Script } from "@/lib/sdk";
import { codeConfig } from "@/lib/steps/code/config";
import { LeftScripts } from "./left-scripts";
import { SaveState, SaveTrouble } from "./save-state";
import { ScriptSettings } from "./script-settings";
import { ScriptWorkspace } from "./script-workspace";
import { useCreateScript } from "./use-create-script";
import { useScriptDraft } from "./use-script-draft";

function OpenScript({ stored }: { stored: Script }) {
  const { id } = stored;
  const readOnly = !useHasRole("editor");
  const draft = useScriptDraft(stored, readOnly);
  const values = useStore(draft.store, (state) => state.values);
  const { name, code, language, style } = values;
  const config = codeConfig.parse({ code, language, style });
  const router = useRouter();
  const remove = useDelete("scripts");
  const { create } = useCreateScript();

  async function deleteScript() {
    if (!(await remove({ id, name }))) return;
    draft.forget();
    router.replace("/scripts");
  }

  return (
    <div className="flex h-full flex-col">
      <PageHeader title={<Crumbs kind="scripts" name={name.trim() || "Untitled script"} />}>
        <div className="mr-auto flex">
          <LanguagePickers
            draftId={`script.${id}`}
            config={config}
            disabled={readOnly}
            onChange={({ runtime, ...changes }) => draft.edit(changes)}
          />
        </div>
        {readOnly ? (
          <Badge className="mr-2">Read only: changing and testing need the role editor</Badge>
        ) : (
          <>
            <SaveState draft={draft} />
            <Menu trigger={<IconButton label="Actions for this script" icon={<Ellipsis />} />}>
              <MenuItem icon={<Copy />} onSelect={() => create({ ...values, name: `${name} copy` })}>
                Duplicate
              </MenuItem>
              <MenuSeparator />
              <MenuItem danger icon={<Trash2 />} onSelect={deleteScript}>
                Delete
              </MenuItem>
            </Menu>
          </>
        )}
      </PageHeader>
      <SaveTrouble draft={draft} />
      <ScriptWorkspace {...{ id, draft, config, readOnly }}>
        <ScriptSettings {...{ id, values, readOnly }} onChange={draft.edit} />
      </ScriptWorkspace>
    </div>
  );
}

export function ScriptPage({ id }: { id: string }) {
  const role = useRole();
  const { data, error, refetch } = useQuery({
    queryKey: ["script", id],
    queryFn: ({ signal }) => api.automate.scripts.get(id, { signal }),
    // The page changes the script, so a copy kept from an earlier visit would be behind.
    gcTime: 0,
    staleTime: Infinity,
  });
  return data && role ? (
    <OpenScript stored={data} />
  ) : (
    <div className="flex h-full flex-col">
      {error && <LeftScripts id={id} />}
      <NotOpen
        noun="script"
        listHref="/scripts"
        read={({ automate }) => automate.scripts.get(id)}
        error={error}
        onRetry={refetch}
      />
    </div>
  );
}
