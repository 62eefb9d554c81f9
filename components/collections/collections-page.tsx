"use client";

import { useQuery } from "@tanstack/react-query";
import { Database } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ListPage } from "@/components/resources/list-page";
import { Names, ResourceTable } from "@/components/resources/resource-table";
import { Badge, EmptyState, formatCount } from "@/components/ui";
import type { Collection } from "@/lib/sdk";
import { RULE_ACTIONS } from "@/lib/sdk/collections";
import { FieldsDialog } from "./fields-dialog";
import { countQuery } from "./queries";
import { ruleOf, useRights } from "./rights";

function Count({ collection }: { collection: Collection }) {
  const mayRead = useRights(collection).may("read");
  const { data: count } = useQuery({ ...countQuery(collection.name), enabled: mayRead });
  if (!mayRead) return <span className="text-faint">Hidden</span>;
  return <span className="tabular-nums">{count !== undefined && formatCount(count)}</span>;
}

function PublicRights({ rules }: Collection) {
  const allowed = RULE_ACTIONS.filter((action) => ruleOf(rules, "public", action) !== "none");
  return allowed.length > 0 ? (
    <Badge tone="warning">{allowed.join(", ")}</Badge>
  ) : (
    <span className="text-faint">None</span>
  );
}

export function CollectionsPage() {
  const [isAdding, setAdding] = useState(false);
  const router = useRouter();
  return (
    <ListPage kind="collections" title="Collections" onCreate={() => setAdding(true)}>
      {(search, create) => (
        <>
          <ResourceTable
            kind="collections"
            label="Collections"
            search={search}
            columns={[
              { label: "Fields", cell: ({ fields }) => <Names names={fields.map(({ name }) => name)} none="Any" /> },
              { label: "Records", className: "w-28", cell: (collection) => <Count collection={collection} /> },
              { label: "Public access", className: "w-48", cell: (collection) => <PublicRights {...collection} /> },
            ]}
            empty={
              <EmptyState
                icon={<Database />}
                title="No collections yet"
                description="A collection keeps records between runs. Scripts read and write it, and here you can browse it."
                action={create}
              />
            }
          />
          {isAdding && (
            <FieldsDialog onSaved={({ id }) => router.push(`/collections/${id}`)} onClose={() => setAdding(false)} />
          )}
        </>
      )}
    </ListPage>
  );
}
