import { Activity, Copy, Download, Ellipsis, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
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
import type { FlowActions } from "./use-flow-actions";

export function FlowTable({ flows, actions }: { flows: FlowSummary[]; actions: FlowActions }) {
  return (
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
          <FlowRow key={flow.id} flow={flow} actions={actions} />
        ))}
      </tbody>
    </Table>
  );
}

function FlowRow({ flow, actions }: { flow: FlowSummary; actions: FlowActions }) {
  const { id, name, description, published, isEdited, hasLostRights, waiting, deleted, lastRun, updatedAt } = flow;
  const router = useRouter();
  return (
    <Tr>
      <Td className="text-faint">
        <RowLink href={`/flows/${id}`} className="mr-3 font-medium text-fg">
          {name || "Untitled flow"}
        </RowLink>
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
