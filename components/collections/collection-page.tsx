"use client";

import { useQuery } from "@tanstack/react-query";
import { Columns3, Ellipsis, Lock, Plus, ShieldCheck, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useHasRole, useRole } from "@/components/account/use-role";
import { Crumbs } from "@/components/resources/crumbs";
import { useDelete } from "@/components/resources/use-delete";
import { api } from "@/components/account/api";
import { NotOpen } from "@/components/shell/not-open";
import { PageHeader } from "@/components/shell/page-header";
import { usePageKey } from "@/components/shell/use-page-key";
import { Button, EmptyState, IconButton, Menu, MenuItem, Tooltip } from "@/components/ui";
import type { Collection, CollectionRecord } from "@/lib/sdk";
import { FieldsDialog } from "./fields-dialog";
import { RecordDialog } from "./record-dialog";
import { Records } from "./records";
import { useRights } from "./rights";
import { RulesDialog } from "./rules-dialog";

function OpenCollection({ collection }: { collection: Collection }) {
  const [dialog, setDialog] = useState<"fields" | "rules" | { record?: CollectionRecord }>();
  const { may } = useRights(collection);
  const isOwner = useHasRole("owner");
  const router = useRouter();
  const remove = useDelete("collections");
  usePageKey("n", () => may("create") && setDialog({}));

  const create = (variant: "primary" | "secondary") => (
    <Button variant={variant} icon={<Plus />} onClick={() => setDialog({})}>
      New record
    </Button>
  );
  const common = { collection, onClose: () => setDialog(undefined) };
  return (
    <div className="flex h-full flex-col">
      <PageHeader title={<Crumbs kind="collections" name={collection.name} />}>
        <Button variant="ghost" icon={<Columns3 />} className="ml-auto" onClick={() => setDialog("fields")}>
          Fields
        </Button>
        <Button variant="ghost" icon={<ShieldCheck />} onClick={() => setDialog("rules")}>
          Rules
        </Button>
        {may("create") && (
          <Tooltip content="Add a record" shortcut="N">
            {create("primary")}
          </Tooltip>
        )}
        {isOwner && (
          <Menu trigger={<IconButton label="Actions for this collection" icon={<Ellipsis />} />}>
            <MenuItem
              danger
              icon={<Trash2 />}
              onSelect={async () => (await remove(collection)) && router.replace("/collections")}
            >
              Delete the collection
            </MenuItem>
          </Menu>
        )}
      </PageHeader>
      {may("read") ? (
        <Records
          collection={collection}
          create={may("create") && create("secondary")}
          onOpen={(record) => setDialog({ record })}
        />
      ) : (
        <EmptyState
          icon={<Lock />}
          title="Your role may not read these records"
          description="An owner of this project can change the collection's rules."
        />
      )}
      {dialog === "fields" && <FieldsDialog {...common} />}
      {dialog === "rules" && <RulesDialog {...common} />}
      {typeof dialog === "object" && <RecordDialog {...common} {...dialog} />}
    </div>
  );
}

export function CollectionPage({ id }: { id: string }) {
  const role = useRole();
  const { data, error, refetch } = useQuery({
    queryKey: ["resources", "collections", id],
    queryFn: ({ signal }) => api.collections.get(id, { signal }),
  });
  return data && role ? (
    <OpenCollection collection={data} />
  ) : (
    <NotOpen
      noun="collection"
      listHref="/collections"
      read={({ collections }) => collections.get(id)}
      error={error}
      onRetry={refetch}
    />
  );
}
