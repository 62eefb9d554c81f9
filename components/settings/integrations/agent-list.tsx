import { CopyButton, Table, Td, Th, Tr } from "@/components/ui";
import { MODEL_APIS, type Integrations } from "@/lib/sdk/integrations";
import { SettingsCard, SettingsSection } from "../settings-section";
import { API_LABELS } from "./api-labels";

function InstallCommand({ name }: { name: string }) {
  const command = `runnel agents install ${name}`;
  return (
    <span className="flex items-center gap-1 text-faint">
      No. Run <code className="font-mono text-xs text-muted">{command}</code>
      <CopyButton label={`Copy the command for ${name}`} text={command} />
    </span>
  );
}

export function AgentList({ agents }: Pick<Integrations, "agents">) {
  return (
    <SettingsSection
      title="Coding agents"
      description="The server's operator installs them. A step with Model access on runs one as a command, and picks a model with --model."
    >
      <SettingsCard>
        <Table label="Coding agents">
          <thead>
            <tr>
              <Th className="w-36">Command</Th>
              <Th className="w-52">API</Th>
              <Th>Installed</Th>
            </tr>
          </thead>
          <tbody>
            {agents.map(({ name, apis, version }) => (
              <Tr key={name}>
                <Td className="font-mono text-xs">{name}</Td>
                <Td className="text-muted">
                  {apis.length === MODEL_APIS.length ? "Any" : apis.map((api) => API_LABELS[api]).join(", ")}
                </Td>
                <Td>{version ? `Version ${version}` : <InstallCommand name={name} />}</Td>
              </Tr>
            ))}
          </tbody>
        </Table>
      </SettingsCard>
    </SettingsSection>
  );
}
