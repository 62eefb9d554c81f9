import { Activity, Copy, Download, Ellipsis, Tag, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ForEditors } from "@/components/account/use-role";
import { Source } from "@/components/runs/source";
import {
  ActionsTh,
  Badge,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  RelativeTime,
  RowLink,
  StatusIcon,
  Table,
  Td,
  Th,
  Tr,
} from "@/components/ui";
import { RightsLost } from "@/components/versions/runs-as";
import type { FlowSummary } from "@/lib/sdk";
import { TagsDialog } from "./tags";
import type { FlowActions } from "./use-flow-actions";
import { setFilters } from "./use-flow-list";

export function FlowTable({ flows, actions }: { flows: FlowSummary[]; actions: FlowActions }) {
  const [tagging, setTagging] = useState<FlowSummary>();
  return (
    <>
      <Table label="Flows" className="min-w-180">
        <thead>
          <tr>
            <Th>Name</Th>
            <Th className="w-30">Trigger</Th>
            <Th className="w-42">Status</Th>
            <Th className="w-34">Last run</Th>
            <Th className="w-28">Edited</Th>
            <ActionsTh />
          </tr>
        </thead>
        <tbody>
          {flows.map((flow) => (
            <FlowRow key={flow.id} flow={flow} actions={actions} onTag={() => setTagging(flow)} />
          ))}
        </tbody>
      </Table>
      {tagging && <TagsDialog flow={tagging} onClose={() => setTagging(undefined)} />}
    </>
  );
}

function FlowRow({ flow, actions, onTag }: { flow: FlowSummary; actions: FlowActions; onTag(): void }) {
  const { id, name, description, published, isEdited, hasLostRights, waiting, deleted, lastRun, updatedAt } = flow;
  const router = useRouter();
  return (
    <Tr>
      <Td className="text-faint">
        <RowLink href={`/flows/${id}`} className="mr-3 font-medium text-fg">
          {name || "Untitled flow"}
        </RowLink>
        {flow.tags.map((tag) => (
          <button
            key={tag}
            type="button"
            tabIndex={-1}
            aria-label={`Show the flows tagged ${tag}`}
            className="relative mr-1 h-5 rounded-full border px-1.5 text-2xs text-muted last-of-type:mr-3 hover:border-line-strong hover:text-fg"
            onClick={() => setFilters({ tags: tag })}
          >
            {tag}
          </button>
        ))}
        <span className="text-xs">{description}</span>
      </Td>
      <Td>
        <Source source={flow.trigger} />
      </Td>
      <Td>
        <span className="flex flex-wrap items-center gap-1 py-1">
          {published ? <Badge tone="success">Published v{published.version}</Badge> : <Badge>Draft</Badge>}
          {isEdited && <Badge tone="warning">Edited</Badge>}
          {hasLostRights && <RightsLost />}
          {waiting[0] && (
            <Badge tone="warning">Newer {waiting.some(({ kind }) => kind === "script") ? "script" : "tool"}</Badge>
          )}
          {deleted[0] && (
            <Badge
              tone="warning"
              title={`It runs its own copy of ${deleted.map((one) => one.name).join(", ")}`}
              className="relative"
            >
              Deleted {deleted[0].kind}
            </Badge>
          )}
        </span>
      </Td>
      <Td className="text-xs">
        {lastRun ? (
          <Link
            href={`/runs/${lastRun.id}`}
            prefetch={false}
            className="relative flex h-6 w-fit items-center gap-1.5 rounded text-muted hover:underline"
          >
            {lastRun.isTest ? "Tested" : <StatusIcon status={lastRun.status} />}
            <RelativeTime at={lastRun.createdAt} />
          </Link>
        ) : (
          <span className="text-faint">Never</span>
        )}
      </Td>
      <Td className="text-xs text-faint">
        <RelativeTime at={updatedAt} />
      </Td>
      <Td className="text-right text-clip last:pr-3">
        <Menu
          trigger={<IconButton label={`Actions for ${name}`} icon={<Ellipsis />} className="relative align-middle" />}
        >
          <MenuItem icon={<Activity />} onSelect={() => router.push(`/flows/${id}/runs`)}>
            See runs
          </MenuItem>
          <ForEditors>
            <MenuItem icon={<Tag />} onSelect={onTag}>
              Edit tags
            </MenuItem>
            <MenuItem icon={<Copy />} onSelect={() => actions.duplicate(flow)}>
              Duplicate
            </MenuItem>
          </ForEditors>
          <MenuItem icon={<Download />} onSelect={() => actions.export(flow)}>
            Export
          </MenuItem>
          <ForEditors>
            <MenuSeparator />
            <MenuItem danger icon={<Trash2 />} onSelect={() => actions.delete(flow)}>
              Delete
            </MenuItem>
          </ForEditors>
        </Menu>
      </Td>
    </Tr>
  );
}
