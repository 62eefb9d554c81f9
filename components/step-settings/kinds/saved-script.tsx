import { useResources } from "@/components/resources/kinds";
import { PageLink, ResourceSelect } from "@/components/resources/resource-select";
import { Badge, Tooltip } from "@/components/ui";
import { LANGUAGE_LABELS } from "@/lib/script/runtimes";
import type { Script } from "@/lib/sdk";
import type { ControlProps } from "../controls/control";
import { useSavedFlow } from "./live-badge";

export const useSavedScript = (id: string | null | undefined): Script | undefined =>
  useResources("scripts", !!id).items?.find((script) => script.id === id);

/** Shows when the script has changed since the flow was published. */
function NewerScript({ id }: { id: string }) {
  const { published, waiting = [] } = useSavedFlow().data ?? {};
  if (!waiting.some((newer) => newer.id === id)) return null;
  return (
    <Tooltip content={`Version ${published?.version} runs the script as it was. Publish to bring it up to date.`}>
      <Badge tone="warning">Newer script waiting</Badge>
    </Tooltip>
  );
}

export const ScriptLinks = ({ script: { id } }: { script: Script }) => (
  <>
    <NewerScript id={id} />
    <PageLink href={`/scripts/${id}`}>Open the script</PageLink>
  </>
);

export function SavedScriptControl({ frame, value, onChange }: ControlProps) {
  const id = value as string | undefined;
  const script = useSavedScript(id);
  const aside = (
    <>
      {script ? <ScriptLinks script={script} /> : <PageLink href="/scripts">Scripts</PageLink>}
      {frame.aside}
    </>
  );
  const limits =
    script && `Up to ${script.max_cpu_ms} ms of CPU, within the step's timeout · ${script.max_memory_mb} MB`;
  return (
    <ResourceSelect
      kind="scripts"
      frame={{ ...frame, aside, help: script && `${limits} · ${script.allowed_hosts.join(", ") || "no network"}` }}
      value={id}
      onChange={onChange}
      describe={({ description, language }) => description || LANGUAGE_LABELS[language]}
    />
  );
}
