import { hostnameFault, hostnameOf } from "@/components/fields/hostnames";
import { TagInput } from "@/components/ui";

export const SUBDOMAIN_HELP = "*.example.com matches its subdomains, but not example.com.";

/** A pasted URL is cut down to its host. */
export const HostsInput = ({ value, onChange }: { value: readonly string[]; onChange(hosts: string[]): void }) => (
  <TagInput
    placeholder={value.length > 0 ? "Add another" : "Type a hostname, then Enter"}
    value={value}
    validate={hostnameFault}
    onChange={(entries) => onChange([...new Set(entries.map(hostnameOf))])}
  />
);
