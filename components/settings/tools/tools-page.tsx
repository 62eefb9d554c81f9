"use client";

import { useQuery } from "@tanstack/react-query";
import { Play, Wrench } from "lucide-react";
import { useState } from "react";
import { allFlowsQuery } from "@/components/resources/all-flows";
import { useResources } from "@/components/resources/kinds";
import { ResourceTable } from "@/components/resources/resource-table";
import { SettingsList } from "../settings-list";
import { Badge, EmptyState, MenuItem } from "@/components/ui";
import type { Tool } from "@/lib/sdk";
import { httpConfig } from "@/lib/steps/http/config";
import { TOOL_KINDS, ToolDialog } from "./tool-dialog";
import { ToolTest } from "./tool-test";

const nameAmong = (items: { id: string; name: string }[] | undefined, id: string) =>
  items && (items.find((item) => item.id === id)?.name ?? <Badge tone="danger">Deleted</Badge>);

export function ToolsPage() {
  const [open, setOpen] = useState<{ tool?: Tool }>();
  const [tested, setTested] = useState<Tool>();
  const { items: scripts } = useResources("scripts");
  const { data: flows } = useQuery(allFlowsQuery);

  function target(tool: Tool) {
    if (tool.type === "script") return nameAmong(scripts, tool.scriptId);
    if (tool.type === "flow") return nameAmong(flows, tool.flowId);
    const { method, url } = httpConfig.parse(tool.config);
    return <span className="font-mono">{`${method} ${url}`}</span>;
  }

  return (
    <SettingsList
      kind="tools"
      title="Tools"
      description="A saved script, an HTTP request or a flow, under a name that code steps call as a function."
      onCreate={() => setOpen({})}
    >
      <ResourceTable
        kind="tools"
        label="Tools"
        onOpen={(tool) => setOpen({ tool })}
        columns={[
          {
            label: "Type",
            className: "w-28",
            cell: ({ type }) => TOOL_KINDS.find(({ value }) => value === type)?.label,
          },
          { label: "Runs", cell: target },
        ]}
        menu={(tool) => (
          <MenuItem icon={<Play />} onSelect={() => setTested(tool)}>
            Test
          </MenuItem>
        )}
        empty={
          <EmptyState
            icon={<Wrench />}
            title="No tools yet"
            description="A tool lets a script use an API without seeing its key. Add one, then list it under Tools in a code step."
            className="py-12"
          />
        }
      />
      {open && <ToolDialog {...open} onClose={() => setOpen(undefined)} />}
      {tested && <ToolTest tool={tested} scripts={scripts} onClose={() => setTested(undefined)} />}
    </SettingsList>
  );
}
