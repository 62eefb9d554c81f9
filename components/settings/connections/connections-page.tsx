"use client";

import { Plug } from "lucide-react";
import { useState } from "react";
import { ResourceTable } from "@/components/resources/resource-table";
import { SettingsList } from "../settings-list";
import { EmptyState } from "@/components/ui";
import type { Connection } from "@/lib/sdk";
import { ConnectionDialog } from "@/components/resources/connections/connection-dialog";
import { AUTH_TYPES } from "@/components/resources/connections/connection-form";

export function ConnectionsPage() {
  const [open, setOpen] = useState<{ connection?: Connection }>();
  return (
    <SettingsList
      kind="connections"
      title="Connections"
      description="A service's address with its credentials. HTTP and Agent steps use a connection without seeing them."
      onCreate={() => setOpen({})}
    >
      <ResourceTable
        kind="connections"
        label="Connections"
        onOpen={(connection) => setOpen({ connection })}
        columns={[
          {
            label: "Base URL",
            className: "w-2/5",
            cell: ({ baseUrl }) => <span className="font-mono">{baseUrl}</span>,
          },
          {
            label: "Authentication",
            className: "w-32",
            cell: ({ auth }) => AUTH_TYPES.find(({ value }) => value === auth.type)?.label,
          },
        ]}
        empty={
          <EmptyState
            icon={<Plug />}
            title="No connections yet"
            description="Add an API or a model provider once, then choose it in any HTTP or Agent step."
            className="py-12"
          />
        }
      />
      {open && <ConnectionDialog {...open} onClose={() => setOpen(undefined)} />}
    </SettingsList>
  );
}
