import { useState } from "react";
import { HostsInput, SUBDOMAIN_HELP } from "@/components/resources/hosts-input";
import { Segmented } from "@/components/ui";
import type { NetworkAccess } from "@/lib/script/job";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { Setting, withNote } from "@/components/fields/setting";

const CHOICES = [
  { value: "off", label: "Blocked", help: "The script cannot reach the network." },
  { value: "on", label: "Unrestricted", help: "The script can reach any public host, but no private address." },
  { value: "hosts", label: "Allowed Hosts Only" },
];

export function NetworkAccessControl({ frame, value = "off", config, onChange }: ControlProps) {
  const access = value as NetworkAccess;
  const hosts = typeof access === "object" ? access.allowedHostnames : undefined;
  const [lastHosts, setLastHosts] = useState<string[]>([]);
  const chosen = hosts ? "hosts" : (access as string);
  const caveat =
    runtimeOf(config as CodeConfig) === "daytona" &&
    "This does not apply on Daytona, whose own settings decide what a sandbox can reach.";

  function choose(next: string) {
    if (hosts) setLastHosts(hosts);
    onChange(next === "hosts" ? { allowedHostnames: lastHosts } : next);
  }

  const help = !caveat && CHOICES.find((choice) => choice.value === chosen)?.help;
  return (
    <>
      <Setting {...withNote(frame, "warning", caveat)} help={help} group>
        <Segmented label={frame.label} className="self-start" options={CHOICES} value={chosen} onChange={choose} />
      </Setting>
      {hosts && (
        <Setting
          label="Allowed Hostnames"
          help={`${hosts.length === 0 ? "With none, all are blocked. " : ""}${SUBDOMAIN_HELP}`}
        >
          <HostsInput value={hosts} onChange={(allowedHostnames) => onChange({ allowedHostnames })} />
        </Setting>
      )}
    </>
  );
}
