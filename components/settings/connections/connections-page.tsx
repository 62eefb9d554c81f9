"use client";

import { Plug } from "lucide-react";
import { useState } from "react";
import { ResourceTable } from "@/components/resources/resource-table";
import { SettingsList } from "../settings-list";
import { EmptyState } from "@/components/ui";
import { addressOf, CONNECTION_TYPES } from "@/lib/flow/connection-types";
import type { Connection } from "@/lib/sdk";
import { ConnectionDialog } from "@/components/resources/connections/connection-dialog";
import { AUTH_TYPES } from "@/components/resources/connections/connection-form";
import { hasSignIn, SignInBadge } from "@/components/resources/connections/sign-in";

function typeOf(connection: Connection): string {
  const { label } = CONNECTION_TYPES[connection.type];
  if (!("auth" in connection)) return "readOnly" in connection && connection.readOnly ? `${label}, read-only` : label;
  const { type } = connection.auth;
  return type === "none" ? label : `${label}, ${AUTH_TYPES.find(({ value }) => value === type)?.label}`;
}

export function ConnectionsPage() {
  const [open, setOpen] = useState<{ connection?: Connection }>();
  return (
    <SettingsList
      kind="connections"
      title="Connections"
      description="A service's address with its credentials. Steps and scripts use a connection without seeing them."
      onCreate={() => setOpen({})}
    >
      <ResourceTable
        kind="connections"
        label="Connections"
        onOpen={(connection) => setOpen({ connection })}
        columns={[
          {
            label: "Address",
            className: "w-2/5",
            cell: (connection) => <span className="font-mono">{addressOf(connection)}</span>,
          },
          {
            label: "Type",
            className: "w-48",
            cell: (connection) =>
              hasSignIn(connection) ? (
                <span className="flex items-center gap-2">
                  OAuth <SignInBadge connection={connection} />
                </span>
              ) : (
                typeOf(connection)
              ),
          },
        ]}
        empty={
          <EmptyState
            icon={<Plug />}
            title="No connections yet"
            description="Add an API, a database or a mail server once, then choose it in any step."
            className="py-12"
          />
        }
      />
      {open && <ConnectionDialog {...open} onClose={() => setOpen(undefined)} />}
    </SettingsList>
  );
}
