"use client";

import { Copy, FileCode } from "lucide-react";
import { ListPage } from "@/components/resources/list-page";
import { Names, ResourceTable } from "@/components/resources/resource-table";
import { EmptyState, formatDuration, MenuItem } from "@/components/ui";
import { starterCode } from "@/lib/editor/completion/starter";
import { LANGUAGE_LABELS } from "@/lib/script/runtimes";
import { SCRIPT_DEFAULTS } from "@/lib/sdk/scripts";
import { LeftScripts } from "./left-scripts";
import { useScriptLimits } from "./use-script-limits";
import { settingsOf } from "./script-draft";
import { useCreateScript } from "./use-create-script";

const BLANK_SCRIPT = { name: "Untitled script", code: starterCode(SCRIPT_DEFAULTS.language, SCRIPT_DEFAULTS.style) };

export function ScriptsPage() {
  const { create, isCreating } = useCreateScript();
  const limitsOf = useScriptLimits();
  return (
    <ListPage kind="scripts" title="Scripts" onCreate={() => create(BLANK_SCRIPT)} isCreating={isCreating}>
      {(search, createButton) => (
        <>
          <LeftScripts />
          <ResourceTable
            kind="scripts"
            label="Scripts"
            search={search}
            columns={[
              { label: "Language", className: "w-28", cell: ({ language }) => LANGUAGE_LABELS[language] },
              {
                label: "Limits",
                className: "w-40",
                cell: (script) => `${formatDuration(limitsOf(script).cpuMs)} CPU · ${script.max_memory_mb} MB`,
              },
              {
                label: "Hosts",
                className: "w-1/5",
                cell: (script) => <Names names={script.allowed_hosts} none="None" />,
              },
            ]}
            menu={(script) => (
              <MenuItem icon={<Copy />} onSelect={() => create({ ...settingsOf(script), name: `${script.name} copy` })}>
                Duplicate
              </MenuItem>
            )}
            empty={
              <EmptyState
                icon={<FileCode />}
                title="No saved scripts yet"
                description="Write a script once, with its own limits and hosts, and run it from any flow or as a tool."
                action={createButton}
              />
            }
          />
        </>
      )}
    </ListPage>
  );
}
