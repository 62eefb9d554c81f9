import { useQuery } from "@tanstack/react-query";
import { Blocks, FileCode, Plug, Workflow, Wrench } from "lucide-react";
import Link from "next/link";
import type { Use } from "@/lib/sdk";
import { KINDS, type ResourceKind } from "./kinds";

const ICONS = { flow: Workflow, script: FileCode, tool: Wrench, connection: Plug, integration: Blocks };

function hrefOf({ kind, id }: Use): string {
  if (kind === "integration") return "/settings/integrations";
  return kind === "flow" || kind === "script" ? `/${kind}s/${id}` : KINDS[`${kind}s`].href;
}

/** The flows, saved scripts, tools and connections that use a resource. */
export function UsedBy({ kind, id }: { kind: ResourceKind; id: string }) {
  const { data: uses, error } = useQuery({
    queryKey: ["resources", kind, id, "used-by"],
    queryFn: ({ signal }) => KINDS[kind].calls.usedBy(id, { signal }),
  });
  const note = error ? `This could not be found out. ${error.message}` : uses ? "Nothing yet." : "Loading…";
  return (
    <div className="min-w-0 basis-full text-xs">
      <h3 className="font-medium">Used by</h3>
      {uses?.length ? (
        <ul aria-label="Used by" className="mt-1 flex flex-wrap gap-x-4">
          {uses.map((use) => {
            const Icon = ICONS[use.kind];
            return (
              <li key={`${use.kind} ${use.id}`} className="min-w-0">
                <Link
                  href={hrefOf(use)}
                  prefetch={false}
                  className="flex h-6 items-center gap-1.5 rounded hover:underline"
                >
                  <Icon role="img" aria-label={use.kind} className="text-faint" />
                  <span className="truncate">{use.name}</span>
                </Link>
              </li>
            );
          })}
        </ul>
      ) : (
        <p className="mt-1.5 text-faint">{note}</p>
      )}
    </div>
  );
}
