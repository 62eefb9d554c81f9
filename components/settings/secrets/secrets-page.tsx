"use client";

import { LockKeyhole } from "lucide-react";
import { useState } from "react";
import { Names, ResourceTable } from "@/components/resources/resource-table";
import { SettingsList } from "../settings-list";
import { EmptyState } from "@/components/ui";
import type { Secret } from "@/lib/sdk";
import { SecretDialog } from "@/components/resources/secret-dialog";

export function SecretsPage() {
  const [open, setOpen] = useState<{ secret?: Secret }>();
  return (
    <SettingsList
      kind="secrets"
      title="Secrets"
      description="Keys and passwords for HTTP steps and webhooks. Each is stored encrypted, and is sent only to its own hosts."
      onCreate={() => setOpen({})}
    >
      <ResourceTable
        kind="secrets"
        label="Secrets"
        onOpen={(secret) => setOpen({ secret })}
        columns={[{ label: "Hosts", cell: ({ hosts }) => <Names names={hosts} none="None: for webhooks only" /> }]}
        empty={
          <EmptyState
            icon={<LockKeyhole />}
            title="No secrets yet"
            description="Add one, then write {{secrets.NAME}} in an HTTP step, or choose it to check a webhook's calls."
            className="py-12"
          />
        }
      />
      {open && <SecretDialog {...open} onClose={() => setOpen(undefined)} />}
    </SettingsList>
  );
}
